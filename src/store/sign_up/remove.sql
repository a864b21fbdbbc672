DELETE FROM sign_ups WHERE guild_id + 0 = :guild AND quest_id = :quest AND hunter_id = coalesce(:hunter, hunter_id) RETURNING id
