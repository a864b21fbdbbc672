-- Grouped and not joined, so that no plan compares each quest with each key.
SELECT unnest(external_ids)
FROM (
    SELECT array_agg(external_id) FILTER (WHERE external_id IS NOT NULL) AS external_ids
    FROM (
        SELECT title_key, external_id FROM quests WHERE guild_id = :guild AND run_of IS NULL
        UNION ALL
        SELECT wanted, NULL FROM unnest(:keys) wanted
    ) titles
    GROUP BY title_key HAVING bool_or(external_id IS NULL)
) matched
