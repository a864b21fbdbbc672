SELECT wanted, (SELECT id FROM items WHERE guild_id = :guild AND name_key = wanted) FROM unnest(:names) wanted
