SELECT free.* FROM generate_series(:least, :most) wanted, LATERAL (
    SELECT id, name, power, rank FROM users
    WHERE guild_id = :guild AND power = wanted AND party_id IS NULL
    ORDER BY id + 0 LIMIT :each
) free
