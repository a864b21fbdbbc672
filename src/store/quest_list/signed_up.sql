SELECT :quest_columns
FROM sign_ups, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = sign_ups.quest_id OFFSET 0) quests
WHERE sign_ups.guild_id = :guild AND sign_ups.hunter_id = :hunter AND quests.state = 'available'
