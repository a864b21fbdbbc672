UPDATE users SET rank = anew.rank, power = anew.power, renown = anew.renown, version = version + 1
FROM unnest(:ids, :ranks, :power, :renown) AS anew (id, rank, power, renown)
WHERE users.guild_id = :guild AND users.id = anew.id
