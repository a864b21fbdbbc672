CREATE OR REPLACE FUNCTION refuse_ledger_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the ledger is append-only: correct an entry with an adjustment';
END $$;
DROP TABLE erasures;
ALTER TABLE items DROP created_at;
ALTER TABLE former_keys DROP player_id;
ALTER TABLE users DROP suspended, DROP suspended_with_player;

DELETE FROM event_readers USING events
WHERE (events.position, events.guild_id) = (event_readers.position, event_readers.guild_id) AND audience = 0;
UPDATE events SET second_audience = NULL, readers = NULL WHERE audience = 0;
UPDATE event_outbox SET second_audience = NULL, readers = NULL WHERE audience = 0;
ALTER TABLE item_history DROP other_id;
DROP TABLE amendments, awards;
ALTER TABLE heroes DROP set_at;
DROP TABLE experience_grants;
ALTER TABLE quest_hunters DROP experience, DROP experience_kept, DROP run_of, DROP taken_at;
DROP VIEW gains;
ALTER TABLE earned_awards DROP ordered_at;
ALTER TABLE earned_awards RENAME as_of TO created_at;
CREATE VIEW gains AS
SELECT guild_id, hunter_id, coalesce(submitted_at, completed_at) AS at, share AS coppers, renown, 1 AS quests, transaction_id
FROM quest_hunters
UNION ALL
SELECT guild_id, hunter_id, created_at, coppers, renown, 0, transaction_id FROM earned_awards;
