WITH completed AS (
    SELECT width_bucket(coalesce(submitted_at, completed_at), :starts) AS day, count(DISTINCT quest_id) AS quests
    FROM quest_hunters WHERE guild_id + 0 = :guild AND coalesce(submitted_at, completed_at) >= (:starts)[1]
    GROUP BY 1
), paid AS (
    SELECT width_bucket(created_at, :starts) AS day, least(sum(amount), :most)::bigint AS coppers
    FROM (
        SELECT created_at, amount FROM ledger
        -- Ids follow time to within a transaction's length, so the scan can stop at the last entry from a day earlier.
        WHERE guild_id = :guild AND quest_id IS NOT NULL AND kind <> 'correction' AND id > coalesce((
            SELECT id FROM ledger WHERE guild_id = :guild AND created_at < (:starts)[1] - interval '1 day'
            ORDER BY id DESC LIMIT 1), 0)
        UNION ALL
        SELECT completed_at, reward_change FROM amendments WHERE guild_id = :guild
    ) payments
    GROUP BY 1
)
SELECT coalesce(quests, 0), coalesce(coppers, 0)
FROM generate_series(1, cardinality(:starts)) day LEFT JOIN completed USING (day) LEFT JOIN paid USING (day)
ORDER BY day
