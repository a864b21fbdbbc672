-- The items that a sheet names.
SELECT id FROM (
    SELECT (SELECT id FROM items WHERE guild_id = :guild AND name_key = wanted) FROM unnest(:names) wanted
    UNION
    SELECT (SELECT id FROM items WHERE guild_id = :guild AND external_id = wanted) FROM unnest(:external_ids) wanted
) found (id)
WHERE id IS NOT NULL ORDER BY id
