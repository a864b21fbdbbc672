SELECT id AS hunter_id, renown AS score,
    (SELECT earned FROM purses WHERE guild_id = :guild AND hunter_id = id) AS earned,
    (SELECT quests_completed FROM purses WHERE guild_id = :guild AND hunter_id = id) AS quests_completed,
    renown AS gained_renown
FROM users WHERE guild_id + 0 = :guild AND renown >= 0 AND power IS NOT NULL
