SELECT :hunter_columns, sign_ups.id
FROM sign_ups, LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = sign_ups.hunter_id OFFSET 0) users
WHERE sign_ups.guild_id = :guild AND sign_ups.quest_id = :quest
ORDER BY sign_ups.id
