-- One row for each hunter. The first row also holds the items' names and whether they are tradable.
SELECT :hunter_columns, users.version,
    (SELECT earned FROM purses WHERE guild_id = :guild AND hunter_id = users.id), held.*, pieces.*, known.*
FROM unnest(:hunters::bigint[]) WITH ORDINALITY AS wanted (id, place),
LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted.id OFFSET 0) users,
LATERAL (
    SELECT coalesce(array_agg(item_id), '{}') AS ids, coalesce(array_agg(quantity), '{}') AS quantities
    FROM holdings WHERE guild_id = :guild AND hunter_id = users.id AND array_position(:items::bigint[], item_id) > 0
) held,
LATERAL (
    SELECT coalesce(array_agg(id), '{}') AS ids, coalesce(array_agg(name), '{}') AS names
    FROM gear WHERE guild_id = :guild AND hunter_id = users.id AND array_position(:gear::bigint[], id) > 0
) pieces,
LATERAL (
    SELECT coalesce(array_agg(id), '{}') AS ids, coalesce(array_agg(name), '{}') AS names,
        coalesce(array_agg(tradable), '{}') AS tradable
        FROM unnest(:items::bigint[]) item, LATERAL (SELECT * FROM items WHERE guild_id = :guild AND id = item OFFSET 0) items
    WHERE wanted.place = 1
) known
WHERE users.role = 'hunter'
ORDER BY wanted.place
