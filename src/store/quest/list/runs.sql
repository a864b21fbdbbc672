-- The runs of a repeatable quest: one short index scan for each state, in the direction that is asked for.
SELECT :quest_columns
FROM (
    SELECT found.* FROM unnest(:states) wanted_state, LATERAL (
        (SELECT id, id AS place FROM quests
        WHERE NOT :newest_first AND id + 0 > :after AND run_of = :run_of AND guild_id + 0 = :guild AND state = wanted_state
            AND rank = ANY (coalesce(:ranks, ARRAY[rank])) AND tier <> ALL (:except) AND array_position(:types, quest_type) > 0
            AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
        ORDER BY id + 0 LIMIT :rows)
        UNION ALL
        (SELECT id, -id FROM quests
        WHERE :newest_first AND id + 0 < :before AND run_of = :run_of AND guild_id + 0 = :guild AND state = wanted_state
            AND rank = ANY (coalesce(:ranks, ARRAY[rank])) AND tier <> ALL (:except) AND array_position(:types, quest_type) > 0
            AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
        ORDER BY id + 0 DESC LIMIT :rows)
    ) found
    ORDER BY place LIMIT :rows
) page, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = page.id OFFSET 0) quests
ORDER BY place
