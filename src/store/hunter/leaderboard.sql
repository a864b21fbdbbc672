-- Only the branch that is asked for runs. Its ">= 0" selects that order's partial index.
SELECT users.id, users.name, users.power, best.earned, best.quests_completed
FROM (
    (SELECT *, earned AS score FROM purses
    WHERE :by = 'earnings' AND guild_id = :guild AND earned >= 0 AND (-earned, hunter_id) > (-:below, :after)
    ORDER BY -earned, hunter_id LIMIT :rows)
    UNION ALL
    (SELECT *, quests_completed FROM purses
    WHERE :by = 'quests' AND guild_id = :guild AND quests_completed >= 0
        AND (-quests_completed, hunter_id) > (-:below, :after)
    ORDER BY -quests_completed, hunter_id LIMIT :rows)
) best, LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = best.hunter_id OFFSET 0) users
ORDER BY -best.score, best.hunter_id
