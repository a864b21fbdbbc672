DROP INDEX IF EXISTS board_by_trigrams;
DROP TABLE event_readers, company_members, sign_ups, deeds;
ALTER TABLE events DROP readers;
ALTER TABLE event_outbox DROP readers;
DROP FUNCTION rename_member CASCADE;

UPDATE quests SET state = 'available', taker_kind = NULL, taker_id = NULL, taker_name = NULL, taken_at = NULL, due_at = NULL
WHERE taker_kind = 'company' AND state <> 'completed';
ALTER TABLE quests
    DROP extras, DROP gate, DROP repeat, DROP requires, DROP session_at, DROP announced_for, DROP signed_up,
    DROP required, DROP run_of, DROP run_of_external_id, DROP hunter_ids, DROP hunter_names, DROP tasks_done;
ALTER TABLE quests
    ADD CONSTRAINT held_by_one CHECK (num_nonnulls(hunter_id, party_id) = (state = ANY ('{taken,submitted}'))::int);
