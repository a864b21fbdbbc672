SELECT hunter_id, quests_completed AS score, earned, quests_completed, NULL::bigint AS gained_renown
FROM purses WHERE guild_id = :guild AND quests_completed >= 0
