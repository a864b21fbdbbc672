-- Every key and unique index of a guild's table includes guild_id, but for the lookups by a secret's hash.
-- It comes after the column that is looked up, so that the index is no rival for "all rows of a guild".
DROP INDEX one_solo_quest, held_by_party, completed_by_party, party_members, entries_of_hunter, paid_once,
    one_piece_a_slot;
CREATE UNIQUE INDEX one_solo_quest ON quests (hunter_id, guild_id) WHERE hunter_id IS NOT NULL;
CREATE INDEX held_by_party ON quests (party_id, guild_id, (id + 0)) WHERE party_id IS NOT NULL;
CREATE INDEX completed_by_party ON quests (taker_id, guild_id, (id + 0))
    WHERE state = 'completed' AND taker_kind = 'party';
CREATE INDEX party_members ON users (party_id, guild_id) WHERE party_id IS NOT NULL;
CREATE INDEX entries_of_hunter ON ledger (hunter_id, guild_id, (id + 0)) WHERE hunter_id IS NOT NULL;
CREATE UNIQUE INDEX paid_once ON ledger (quest_id, hunter_id, guild_id) WHERE kind = 'reward';
CREATE UNIQUE INDEX one_piece_a_slot ON gear (hunter_id, guild_id, slot) WHERE worn;
ALTER TABLE event_outbox DROP CONSTRAINT event_outbox_pkey, ADD PRIMARY KEY (id, guild_id);
ALTER TABLE events DROP CONSTRAINT events_pkey, ADD PRIMARY KEY (position, guild_id);

-- Who went on each completed quest. Like the ledger it has no foreign keys, and outlives hunter and quest.
CREATE TABLE quest_hunters (
    guild_id bigint NOT NULL,
    hunter_id bigint NOT NULL,
    quest_id bigint NOT NULL,
    share bigint NOT NULL,
    completed_at timestamptz NOT NULL,
    PRIMARY KEY (hunter_id, guild_id, quest_id)
);
INSERT INTO quest_hunters
SELECT guild_id, hunter_id, quest_id, amount, created_at FROM ledger WHERE kind = 'reward';
CREATE INDEX quests_by_completion ON quest_hunters (hunter_id, guild_id, completed_at, quest_id);

-- What `search` looks in beside the name or title. The server folds it, and the other *_key columns anew, right after
-- this migration.
ALTER TABLE users ADD search_key text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE quests ADD search_key text COLLATE "C" NOT NULL DEFAULT '';

-- A hash of the Idempotency-Key under which the token was used.
ALTER TABLE refresh_tokens ADD used_under bytea;
