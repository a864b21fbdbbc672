SELECT users.id, :station_columns FROM users
WHERE guild_id = :guild AND role = 'hunter'
    AND id = coalesce(:hunter, (SELECT id FROM users WHERE guild_id = :guild AND external_id = :external_id))
