DO $$
DECLARE
    installed regprocedure;
BEGIN
    FOR installed IN SELECT oid FROM pg_proc WHERE proname ~ '^apply_[0-9a-f]{16}$' AND pg_function_is_visible(oid) LOOP
        EXECUTE format('DROP FUNCTION %s', installed);
    END LOOP;
END $$;

DROP INDEX leaders_by_earnings, leaders_by_quests, leaders_by_money;
CREATE INDEX leaders_by_earnings ON purses (guild_id, (-earned), hunter_id) WHERE earned >= 0;
CREATE INDEX leaders_by_quests ON purses (guild_id, (-quests_completed), hunter_id) WHERE quests_completed >= 0;
DROP VIEW gains;
DROP TABLE tallies, tally_lines;
ALTER TABLE ledger DROP payee_id, DROP payee_name, DROP payee_balance;
DELETE FROM shop_items WHERE item_id IS NOT NULL;
ALTER TABLE shop_items DROP item_id,
    ADD CONSTRAINT potion_or_gear CHECK (num_nonnulls(slot, name, defense) = 3 * (potion_size IS NULL)::int);
DROP TABLE earned_awards, item_history, holdings, items;

ALTER TABLE events DROP second_audience;
ALTER TABLE event_outbox DROP second_audience;
DROP FUNCTION close_party_offers CASCADE;
DROP TABLE offers, invitations;
DROP TRIGGER revoke_old_tokens ON sign_ins;
ALTER TABLE refresh_tokens DROP CONSTRAINT refresh_tokens_sign_in_id_guild_id_fkey,
    ADD FOREIGN KEY (sign_in_id, guild_id) REFERENCES sign_ins ON DELETE CASCADE;
ALTER TABLE sign_ins DROP minted, DROP makers;
ALTER TABLE ledger DROP actor_name;
ALTER TABLE idempotency_records DROP relied_on;
ALTER TABLE api_keys DROP permissions;
ALTER TABLE users DROP permissions, DROP player_id, DROP retired;
ALTER TABLE guilds DROP public_board;

ALTER TABLE quests DROP tier, DROP renown;
ALTER TABLE quests RENAME target_detail TO destination;
CREATE INDEX board_by_reward ON quests (ascii(rank), guild_id, (-reward), id) WHERE state = 'available';
DROP INDEX free_hunters;
CREATE INDEX free_hunters ON users (power, guild_id, (id + 0)) WHERE party_id IS NULL AND power IS NOT NULL;
ALTER TABLE users DROP renown;
ALTER TABLE guilds DROP edition, DROP edition_transaction, DROP rank_keys;
DROP TABLE rulebooks;

ALTER TABLE refresh_tokens DROP used_under;
ALTER TABLE quests DROP search_key;
ALTER TABLE users DROP search_key;
DROP TABLE quest_hunters;

ALTER TABLE events DROP CONSTRAINT events_pkey, ADD PRIMARY KEY (position);
ALTER TABLE event_outbox DROP CONSTRAINT event_outbox_pkey, ADD PRIMARY KEY (id);
DROP INDEX held_by_hunter, held_by_party, completed_by_party, party_members, entries_of_hunter, paid_once,
    one_piece_a_slot;
CREATE UNIQUE INDEX one_solo_quest ON quests (hunter_id) WHERE hunter_id IS NOT NULL;
CREATE INDEX held_by_party ON quests (party_id, (id + 0)) WHERE party_id IS NOT NULL;
CREATE INDEX completed_by_party ON quests (taker_id, (id + 0)) WHERE state = 'completed' AND taker_kind = 'party';
CREATE INDEX party_members ON users (party_id) WHERE party_id IS NOT NULL;
CREATE INDEX entries_of_hunter ON ledger (hunter_id, (id + 0)) WHERE hunter_id IS NOT NULL;
CREATE UNIQUE INDEX paid_once ON ledger (hunter_id, quest_id) WHERE kind = 'reward';
CREATE UNIQUE INDEX one_piece_a_slot ON gear (hunter_id, slot) WHERE worn;
