WITH today AS (
    SELECT (now() AT TIME ZONE 'UTC' + :offset_minutes * interval '1 minute')::date AS day
), paid AS (
    SELECT (created_at AT TIME ZONE 'UTC' + :offset_minutes * interval '1 minute')::date AS day,
        count(DISTINCT quest_id) AS quests, least(sum(amount), :most)::bigint AS coppers
    FROM ledger
    -- Ids follow time to within a transaction's length, so the scan can stop at the last entry from a day earlier.
    WHERE guild_id = :guild AND quest_id IS NOT NULL AND id > coalesce((
        SELECT id FROM ledger WHERE guild_id = :guild AND created_at < now() - (:days + 1) * interval '1 day'
        ORDER BY id DESC LIMIT 1), 0)
    GROUP BY 1
)
SELECT today.day - ago, coalesce(quests, 0), coalesce(coppers, 0)
FROM today CROSS JOIN generate_series(0, :days::int - 1) ago LEFT JOIN paid ON paid.day = today.day - ago
ORDER BY 1
