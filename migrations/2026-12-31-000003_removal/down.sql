CREATE OR REPLACE FUNCTION refuse_ledger_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the ledger is append-only: correct an entry with an adjustment';
END $$;
DROP TABLE erasures;
ALTER TABLE items DROP created_at;
ALTER TABLE deleted_usernames DROP player_id;
ALTER TABLE users DROP suspended, DROP suspended_with_player;
CREATE INDEX retired_hunters ON users (guild_id) WHERE retired;
