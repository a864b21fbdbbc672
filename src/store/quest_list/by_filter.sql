-- One short index scan for each combination, however rare its rows are. Only the page's rows are then read whole.
SELECT :quest_columns
FROM (
    SELECT found.id FROM unnest(:states) wanted_state, unnest(:ranks) wanted_rank, unnest(:types) wanted_type, LATERAL (
        SELECT id FROM quests
        WHERE guild_id = :guild AND state = wanted_state AND rank = wanted_rank AND quest_type = wanted_type
            AND id + 0 > :after AND strpos(title_key, :part) > 0
        ORDER BY id + 0 LIMIT :rows
    ) found
    ORDER BY found.id LIMIT :rows
) page, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = page.id OFFSET 0) quests
ORDER BY page.id
