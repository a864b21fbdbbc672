SELECT title FROM quests
WHERE guild_id + 0 = :guild AND extras IS NOT NULL AND state <> 'completed' AND :quest = ANY (requires)
LIMIT 1
