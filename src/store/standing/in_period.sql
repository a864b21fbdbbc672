-- A total stops at 0 and carries no debt: it is the sum, less the lowest point to which that sank below 0.
SELECT hunter_id, CASE :by WHEN 'earnings' THEN earned WHEN 'quests' THEN quests_completed ELSE gained_renown END AS score,
    earned, quests_completed, gained_renown
FROM (
    SELECT hunter_id, (sum(coppers) - least(min(coppers_so_far), 0))::bigint AS earned, sum(quests) AS quests_completed,
        (sum(renown) - least(min(renown_so_far), 0))::bigint AS gained_renown
    FROM (
        SELECT *, sum(coppers) OVER in_turn AS coppers_so_far, sum(renown) OVER in_turn AS renown_so_far
        FROM (
            SELECT hunter_id, completed_at AS at, share AS coppers, renown, 1 AS quests FROM quest_hunters
            WHERE guild_id + 0 = :guild AND completed_at >= :from AND completed_at < :until
            UNION ALL
            SELECT hunter_id, created_at, coppers, renown, 0 FROM earned_awards
            WHERE guild_id = :guild AND created_at >= :from AND created_at < :until
        ) gains
        WINDOW in_turn AS (PARTITION BY hunter_id ORDER BY at)
    ) running
    GROUP BY hunter_id
) totals
WHERE greatest(earned, quests_completed, gained_renown) > 0
    AND (SELECT true FROM purses WHERE guild_id = :guild AND hunter_id = totals.hunter_id)
