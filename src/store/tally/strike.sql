DELETE FROM tally_lines WHERE hunter_id = :hunter AND guild_id = :guild
