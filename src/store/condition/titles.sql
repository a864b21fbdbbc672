SELECT quest.*
FROM unnest(:quests) wanted, LATERAL (SELECT id, title FROM quests WHERE guild_id = :guild AND id = wanted OFFSET 0) quest
