SELECT :hunter_columns, score, earned, quests_completed, coalesce(gained_renown, users.renown)
FROM (
    SELECT * FROM scores
    WHERE (-score, hunter_id) > (-:below, :after) AND NOT (SELECT retired FROM users WHERE guild_id = :guild AND id = hunter_id)
    ORDER BY -score, hunter_id LIMIT :rows
) best, LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = hunter_id OFFSET 0) users
ORDER BY -score, hunter_id
