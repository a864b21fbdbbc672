DELETE FROM sign_ups WHERE guild_id = :guild AND quest_id = :quest AND hunter_id = coalesce(:hunter, hunter_id) RETURNING id
