SELECT free.* FROM generate_series(:least, :most, :step) wanted, LATERAL (
    SELECT id, name, power, external_id FROM users
    WHERE guild_id = :guild AND power >= wanted AND power < wanted + :step AND party_id IS NULL AND NOT (retired OR suspended OR pending)
    ORDER BY power, id LIMIT :each
) free
UNION (
    -- A step of more than one power may have skipped the strongest hunters.
    SELECT id, name, power, external_id FROM users
    WHERE :step > 1 AND guild_id = :guild AND power >= :least AND party_id IS NULL AND NOT (retired OR suspended OR pending)
    ORDER BY power DESC LIMIT :each
)
