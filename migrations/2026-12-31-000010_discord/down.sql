DROP TABLE discord_roles, discord_notices, discord_messages, discord_codes, discord_members, discord_bots;
