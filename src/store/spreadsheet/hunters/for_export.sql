-- For each hunter, in order: their player, their party's own fields, and their bag.
SELECT (SELECT username FROM users WHERE guild_id = :guild AND id = wanted.player),
    (SELECT external_id FROM parties WHERE guild_id = :guild AND id = wanted.party),
    (SELECT metadata FROM parties WHERE guild_id = :guild AND id = wanted.party),
    coalesce(bag.names, '{}'), coalesce(bag.quantities, '{}')
FROM unnest(:hunters, :players, :parties) WITH ORDINALITY AS wanted (hunter, player, party, place),
    LATERAL (
        SELECT array_agg((SELECT name FROM items WHERE guild_id = :guild AND id = item_id) ORDER BY item_id),
            array_agg(quantity ORDER BY item_id)
        FROM holdings WHERE guild_id = :guild AND hunter_id = wanted.hunter
    ) bag (names, quantities)
ORDER BY place
