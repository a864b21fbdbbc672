-- Sums a period in one pass, unless it has been summed. Returns whether it did. `sum_again.sql` must follow, since a
-- plain sum is wrong for a hunter who has had a loss.
WITH period AS (
    INSERT INTO summed_periods (guild_id, starts_at, ends_at, ordered_by)
    SELECT :guild, :from, :until, :by
    WHERE NOT EXISTS (
        SELECT FROM summed_periods WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND ordered_by = :by
    )
    RETURNING id
), written AS (
    INSERT INTO period_totals (guild_id, period_id, hunter_id, score, earned, quests_completed, renown)
    SELECT :guild, (TABLE period), hunter_id, CASE :by WHEN 'quests' THEN quests WHEN 'renown' THEN renown ELSE earned END,
        earned, quests, renown
    FROM (
        SELECT hunter_id, sum(coppers)::bigint AS earned, sum(quests) AS quests, sum(renown)::bigint AS renown
        FROM (
            -- Sorted rows are quicker to insert. `- 0` keeps the planner from scanning a whole index for their order.
            SELECT hunter_id - 0 AS hunter_id, coppers, quests, renown FROM gains
            WHERE guild_id + 0 = :guild AND at >= :from AND at < :until ORDER BY 1
        ) gained
        GROUP BY hunter_id
    ) totals
    WHERE EXISTS (TABLE period)
)
SELECT EXISTS (TABLE period)
