UPDATE users SET name_key = folded.name, search_key = folded.search
FROM unnest(:ids, :names, :searches) AS folded (id, name, search)
WHERE users.guild_id = :guild AND users.id = folded.id
