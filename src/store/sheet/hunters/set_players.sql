UPDATE users SET player_id = change.player
FROM unnest(:hunters, :players) AS change (hunter, player)
WHERE guild_id = :guild AND id = change.hunter
