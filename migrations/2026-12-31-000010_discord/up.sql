CREATE TABLE discord_bots (
    guild_id bigint PRIMARY KEY REFERENCES guilds,
    application_id bigint NOT NULL,
    account_id bigint NOT NULL,
    name text NOT NULL,
    public_key text NOT NULL,
    -- Null after a restore, and once Discord has refused it.
    token text,
    server_id bigint,
    channel_id bigint,
    open_to_join boolean NOT NULL DEFAULT false,
    -- A JSON object of ranks' keys and roles' ids.
    rank_roles text NOT NULL DEFAULT '{}',
    -- The position of the last event that has been turned into work.
    read_through bigint NOT NULL,
    has_work boolean NOT NULL DEFAULT true,
    commands_stale boolean NOT NULL DEFAULT true,
    commands_hash text,
    roles_stale boolean NOT NULL DEFAULT true,
    leased_until timestamptz,
    retry_at timestamptz,
    failures bigint NOT NULL DEFAULT 0,
    problem text,
    -- While one of these is set, that part of the work is paused.
    commands_problem text,
    channel_problem text,
    roles_problem text
);
CREATE INDEX discord_bots_by_application ON discord_bots (application_id);

-- A member's own settings.
CREATE TABLE discord_members (
    guild_id bigint NOT NULL REFERENCES discord_bots ON DELETE CASCADE,
    hunter_id bigint NOT NULL,
    -- It counts only while that character is theirs and may play.
    character_id bigint,
    direct_messages boolean NOT NULL DEFAULT false,
    PRIMARY KEY (guild_id, hunter_id),
    FOREIGN KEY (guild_id, hunter_id) REFERENCES users ON DELETE CASCADE
);

-- The codes of /login, which have a hunter, and of /link, which have the hash of a Discord username.
CREATE TABLE discord_codes (
    guild_id bigint NOT NULL REFERENCES discord_bots ON DELETE CASCADE,
    account_id bigint NOT NULL,
    code_hash bytea NOT NULL UNIQUE,
    hunter_id bigint,
    username_hash text,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (guild_id, account_id),
    FOREIGN KEY (guild_id, hunter_id) REFERENCES users ON DELETE CASCADE
);

-- A session's message. It outlives a deleted session until the message says so.
CREATE TABLE discord_messages (
    guild_id bigint NOT NULL REFERENCES discord_bots ON DELETE CASCADE,
    quest_id bigint NOT NULL,
    channel_id bigint,
    -- Set before the message is posted. With no message_id, the message may or may not exist.
    posted_at timestamptz,
    message_id bigint,
    content_hash text,
    is_stale boolean NOT NULL DEFAULT true,
    is_over boolean NOT NULL DEFAULT false,
    PRIMARY KEY (guild_id, quest_id)
);
CREATE INDEX stale_discord_messages ON discord_messages (guild_id) WHERE is_stale;

-- Notifications that are yet to be sent to a member.
CREATE TABLE discord_notices (
    guild_id bigint NOT NULL REFERENCES discord_bots ON DELETE CASCADE,
    notification_id bigint NOT NULL,
    recipient bigint NOT NULL,
    hunter_id bigint NOT NULL,
    is_mention boolean NOT NULL,
    PRIMARY KEY (guild_id, notification_id, hunter_id)
);

-- The roles that the bot has given. A row outlives its hunter until the role has been taken back.
CREATE TABLE discord_roles (
    guild_id bigint NOT NULL REFERENCES discord_bots ON DELETE CASCADE,
    account_id bigint NOT NULL,
    server_id bigint NOT NULL,
    role_id bigint NOT NULL,
    -- False if they were not in the server.
    is_held boolean NOT NULL,
    PRIMARY KEY (guild_id, account_id, server_id, role_id)
);
