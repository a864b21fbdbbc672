ALTER TABLE users
    ADD suspended boolean NOT NULL DEFAULT false,
    -- A character who is suspended only because their player is, and who returns with them.
    ADD suspended_with_player boolean NOT NULL DEFAULT false;
DROP INDEX retired_hunters;
CREATE INDEX unlisted_hunters ON users (guild_id) WHERE retired OR suspended;

-- Whose character the hunter was, so that erasing the player reaches them.
ALTER TABLE deleted_usernames ADD player_id bigint;

-- An erasure leaves alone the name of an item that is older than the hunter's. Null for those of earlier releases.
ALTER TABLE items ADD created_at timestamptz;
ALTER TABLE items ALTER created_at SET DEFAULT statement_timestamp();

-- An erased hunter. Until their history is rewritten, it holds what to look for, so that any server can finish the work.
CREATE TABLE erasures (
    guild_id bigint NOT NULL REFERENCES guilds,
    hunter_id bigint NOT NULL,
    -- The hunter and their characters.
    hunter_ids bigint[] NOT NULL,
    names text[] NOT NULL,
    texts text[] NOT NULL DEFAULT '{}',
    parties text[] NOT NULL DEFAULT '{}',
    -- Until then, no background job takes it up. Null once it is finished.
    leased_until timestamptz,
    PRIMARY KEY (guild_id, hunter_id)
);
CREATE INDEX unfinished_erasures ON erasures (leased_until) WHERE leased_until IS NOT NULL;

-- Erasing a hunter and deleting a guild turn that setting on, for one transaction.
CREATE OR REPLACE FUNCTION refuse_ledger_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('guildhall.erasing', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION 'the ledger is append-only: correct an entry with an adjustment';
END $$;
