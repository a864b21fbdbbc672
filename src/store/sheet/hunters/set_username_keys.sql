UPDATE users SET username_key = change.key
FROM unnest(:hunters, :keys) AS change (hunter, key)
WHERE guild_id = :guild AND id = change.hunter
