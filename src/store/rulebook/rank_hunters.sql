UPDATE users SET rank = anew.rank, renown = anew.renown, version = version + 1
FROM unnest(:ids, :ranks, :renown) AS anew (id, rank, renown)
WHERE users.guild_id = :guild AND users.id = anew.id
