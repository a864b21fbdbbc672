SELECT :hunter_columns
FROM unnest(:ids) WITH ORDINALITY AS wanted (id, place),
    LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted.id OFFSET 0) users
WHERE users.role = 'hunter'
ORDER BY place
