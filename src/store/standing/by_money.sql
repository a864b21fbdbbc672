SELECT hunter_id, balance AS score, earned, quests_completed, NULL::bigint AS gained_renown
FROM purses WHERE guild_id = :guild AND balance >= 0
