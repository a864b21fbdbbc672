-- A row for each hunter. The first one's also has the items themselves.
SELECT :hunter_columns, users.version,
    (SELECT earned FROM purses WHERE guild_id = :guild AND hunter_id = users.id), held.*, pieces.*, known.*
FROM unnest(:hunters) WITH ORDINALITY AS wanted (id, place),
LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted.id OFFSET 0) users,
LATERAL (
    SELECT coalesce(array_agg(item_id), '{}') AS ids, coalesce(array_agg(quantity), '{}') AS quantities
    FROM holdings WHERE guild_id = :guild AND hunter_id = users.id AND item_id = ANY (:items)
) held,
LATERAL (
    SELECT coalesce(array_agg(id), '{}') AS ids, coalesce(array_agg(name), '{}') AS names
    FROM gear WHERE guild_id = :guild AND hunter_id = users.id AND id = ANY (:gear)
) pieces,
LATERAL (
    SELECT coalesce(array_agg(id), '{}') AS ids, coalesce(array_agg(name), '{}') AS names,
        coalesce(array_agg(tradable), '{}') AS tradable
    FROM items WHERE place = 1 AND guild_id = :guild AND id = ANY (:items)
) known
WHERE users.role = 'hunter'
ORDER BY place
