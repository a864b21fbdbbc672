WITH RECURSIVE reached (id) AS (
    SELECT unnest(:quests)
    UNION
    SELECT unnest((SELECT requires FROM quests WHERE guild_id = :guild AND id = reached.id)) FROM reached
)
SELECT id, coalesce((SELECT requires FROM quests WHERE guild_id = :guild AND id = reached.id), '{}') FROM reached
