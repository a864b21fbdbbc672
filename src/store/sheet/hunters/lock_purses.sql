SELECT wanted.id, purse.balance
FROM (SELECT id FROM unnest(:hunters) id ORDER BY id) wanted,
    LATERAL (SELECT balance FROM purses WHERE guild_id = :guild AND hunter_id = wanted.id FOR NO KEY UPDATE) purse
