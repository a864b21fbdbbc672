-- Steps from each guild that has deadlines to the next. A quest that is locked must not hold up the rest, nor must a
-- guild whose rulebook is being changed.
WITH RECURSIVE timed (guild) AS (
    SELECT 0::bigint
    UNION ALL
    SELECT (
        SELECT guild_id FROM quests WHERE state = 'taken' AND due_at IS NOT NULL AND guild_id > timed.guild
        ORDER BY guild_id, due_at LIMIT 1
    )
    FROM timed WHERE guild IS NOT NULL
)
SELECT guild, due.ids
FROM timed, LATERAL (
    SELECT array_agg(id) AS ids FROM (
        SELECT id FROM quests WHERE guild_id = timed.guild AND state = 'taken' AND due_at < statement_timestamp()
        ORDER BY due_at LIMIT :rows FOR NO KEY UPDATE SKIP LOCKED
    ) earliest
) due
WHERE CASE WHEN due.ids IS NOT NULL THEN pg_try_advisory_xact_lock_shared(-guild) END
