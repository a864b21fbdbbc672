-- One short index scan for each combination, however rare its rows are, in the direction that is asked for. Only the
-- page's rows are then read whole.
SELECT :quest_columns
FROM (
    SELECT found.*
    FROM unnest(:states) wanted_state, unnest(:types) wanted_type,
        unnest(coalesce(:ranks, (SELECT rank_keys FROM guilds WHERE id = :guild))) wanted_rank, LATERAL (
        (SELECT id, id AS place FROM quests
        WHERE NOT :newest_first AND id + 0 > :after
            AND guild_id = :guild AND state = wanted_state AND rank = wanted_rank AND quest_type = wanted_type
            AND (state <> 'available' OR :is_open) AND tier <> ALL(:except) AND (:with_seats OR session_at IS NULL) AND (:with_runs OR run_of IS NULL)
            AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
        ORDER BY id + 0 LIMIT :rows)
        UNION ALL
        (SELECT id, -id FROM quests
        WHERE :newest_first AND id + 0 < :before
            AND guild_id = :guild AND state = wanted_state AND rank = wanted_rank AND quest_type = wanted_type
            AND (state <> 'available' OR :is_open) AND tier <> ALL(:except) AND (:with_seats OR session_at IS NULL) AND (:with_runs OR run_of IS NULL)
            AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
        ORDER BY id + 0 DESC LIMIT :rows)
    ) found
    ORDER BY place LIMIT :rows
) page, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = page.id OFFSET 0) quests
ORDER BY place
