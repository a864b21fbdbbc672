-- So that an old roster does not bring a deleted hunter back. Deleting a hunter's rows here forgets their username.
CREATE TABLE deleted_usernames (
    guild_id bigint NOT NULL REFERENCES guilds,
    hunter_id bigint NOT NULL,
    username_key text COLLATE "C" NOT NULL,
    PRIMARY KEY (username_key, guild_id, hunter_id)
);
