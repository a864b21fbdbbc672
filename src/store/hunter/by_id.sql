SELECT :hunter_columns FROM users WHERE guild_id = :guild AND id = :hunter AND role = 'hunter'
