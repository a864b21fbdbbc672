-- A skip scan over the guilds that have deadlines. It skips locked quests and guilds whose rulebook is being changed,
-- so that they do not block the rest.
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
