-- The quests with seats: short index scans for each state. The undated, whose time is the largest number, come last in
-- either direction.
SELECT :quest_columns
FROM (
    SELECT found.* FROM unnest(:states) wanted_state, LATERAL (
        (SELECT id, session_at AS time, id AS place FROM quests
        WHERE NOT :newest_first AND (session_at, id) > (coalesce(:at, -1), :after)
            AND guild_id + 0 = :guild AND state = wanted_state AND session_at BETWEEN :earliest AND :latest
            AND rank = ANY (coalesce(:ranks, ARRAY[rank])) AND tier <> ALL (:except) AND array_position(:types, quest_type) > 0
            AND (:hosts IS NULL OR (options::json ->> 'host_id')::bigint = ANY (:hosts))
            AND (:is_open OR state <> ALL ('{available,cancelled}') OR (options::json ->> 'host_id')::bigint = :viewer
                OR id IN (SELECT quest_id FROM sign_ups WHERE guild_id = :guild AND hunter_id = :viewer))
            AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
        ORDER BY session_at, id LIMIT :rows)
        UNION ALL
        (SELECT id, -session_at, -id FROM quests
        WHERE :newest_first AND :at IS DISTINCT FROM :undated AND (session_at, id) < (coalesce(:at, :undated - 1), :before)
            AND guild_id + 0 = :guild AND state = wanted_state AND session_at BETWEEN :earliest AND :latest
            AND rank = ANY (coalesce(:ranks, ARRAY[rank])) AND tier <> ALL (:except) AND array_position(:types, quest_type) > 0
            AND (:hosts IS NULL OR (options::json ->> 'host_id')::bigint = ANY (:hosts))
            AND (:is_open OR state <> ALL ('{available,cancelled}') OR (options::json ->> 'host_id')::bigint = :viewer
                OR id IN (SELECT quest_id FROM sign_ups WHERE guild_id = :guild AND hunter_id = :viewer))
            AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
        ORDER BY session_at DESC, id DESC LIMIT :rows)
        UNION ALL
        (SELECT id, session_at, -id FROM quests
        WHERE :newest_first AND session_at = :undated AND id < CASE :at WHEN :undated THEN :before ELSE :undated END
            AND guild_id + 0 = :guild AND state = wanted_state AND :latest = :undated
            AND rank = ANY (coalesce(:ranks, ARRAY[rank])) AND tier <> ALL (:except) AND array_position(:types, quest_type) > 0
            AND (:hosts IS NULL OR (options::json ->> 'host_id')::bigint = ANY (:hosts))
            AND (:is_open OR state <> ALL ('{available,cancelled}') OR (options::json ->> 'host_id')::bigint = :viewer
                OR id IN (SELECT quest_id FROM sign_ups WHERE guild_id = :guild AND hunter_id = :viewer))
            AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
        ORDER BY id DESC LIMIT :rows)
    ) found
    ORDER BY time, place LIMIT :rows
) page, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = page.id OFFSET 0) quests
ORDER BY time, place
