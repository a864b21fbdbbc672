-- Only the branch that is asked for runs. Its ">= 0" selects that order's partial index.
SELECT id, name, power, earned, quests_completed FROM (
    (SELECT id, name, power, earned, quests_completed, earned AS score
    FROM purses, LATERAL (SELECT id, name, power, retired FROM users WHERE guild_id = :guild AND id = hunter_id OFFSET 0) users
    WHERE :by = 'earnings' AND guild_id = :guild AND NOT retired
        AND earned >= 0 AND (-earned, hunter_id) > (-:below, :after)
    ORDER BY -earned, hunter_id LIMIT :rows)
    UNION ALL
    (SELECT id, name, power, earned, quests_completed, quests_completed
    FROM purses, LATERAL (SELECT id, name, power, retired FROM users WHERE guild_id = :guild AND id = hunter_id OFFSET 0) users
    WHERE :by = 'quests' AND guild_id = :guild AND NOT retired
        AND quests_completed >= 0 AND (-quests_completed, hunter_id) > (-:below, :after)
    ORDER BY -quests_completed, hunter_id LIMIT :rows)
) best
ORDER BY -score, id
