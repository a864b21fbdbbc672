-- The ">= 0" selects the partial index. A null renown stands for the hunter's own.
SELECT hunter_id, earned AS score, earned, quests_completed, NULL::bigint AS gained_renown
FROM purses WHERE guild_id = :guild AND earned >= 0
