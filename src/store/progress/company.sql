-- Some hunters, as in with_holders.sql.
SELECT holder.id, holder.name, holder.version, holder.power, holder.renown, holder.player_id, holder.external_id, NULL::text,
    :hero_columns
FROM unnest(:hunters) wanted,
LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted) holder
LEFT JOIN LATERAL (SELECT * FROM heroes WHERE guild_id = :guild AND hunter_id = holder.id OFFSET 0) heroes ON true
WHERE holder.role = 'hunter'
