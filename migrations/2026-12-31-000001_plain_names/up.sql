ALTER TABLE deeds RENAME TO last_completions;
ALTER INDEX deeds_pkey RENAME TO last_completions_pkey;
ALTER INDEX deeds_of_quest RENAME TO last_completions_of_quest;
ALTER INDEX prospects RENAME TO conditional_quests;
ALTER INDEX unfinished_with_extras RENAME TO unfinished_with_options;
ALTER TABLE last_completions RENAME CONSTRAINT deeds_guild_id_hunter_id_fkey TO last_completions_guild_id_hunter_id_fkey;
ALTER TABLE quests RENAME extras TO options;
-- The enum `Category` in the server: 0 plain, 1 conditional, 2 session.
ALTER TABLE quests RENAME gate TO category;

-- Whether a quest has tasks and all are full.
DROP FUNCTION tasks_are_full;
CREATE FUNCTION tasks_are_full(options text, done bigint[]) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT done IS NOT NULL AND done = ARRAY(SELECT (task ->> 'count')::bigint FROM json_array_elements(options::json -> 'tasks') task)
$$;

-- Completed quests are listed by time of completion.
CREATE INDEX completed_quests ON quests (rank, quest_type, (guild_id + 0), completed_at, id) WHERE state = 'completed';
CREATE INDEX completed_runs ON quests (run_of, (guild_id + 0), completed_at, id) WHERE state = 'completed' AND run_of IS NOT NULL;
DROP INDEX completed_by_party;
CREATE INDEX completed_by_party ON quests (taker_id, guild_id, completed_at, id) WHERE state = 'completed' AND taker_kind = 'party';

-- Other roles could read the signing key under a host's default grants. `migrate` generates a new one in the same
-- transaction. Refresh tokens do not depend on it.
UPDATE settings SET signing_key = '';

ALTER TABLE tallies RENAME TO summed_periods;
ALTER INDEX tallies_pkey RENAME TO summed_periods_pkey;
ALTER TABLE tally_lines RENAME TO period_totals;
ALTER INDEX tally_lines_pkey RENAME TO period_totals_pkey;
ALTER TABLE event_horizons RENAME TO pruned_events;
ALTER INDEX event_horizons_pkey RENAME TO pruned_events_pkey;
ALTER INDEX event_horizons_by_position RENAME TO pruned_events_by_position;

ALTER TABLE summed_periods RENAME COLUMN seen TO snapshot;
ALTER TABLE sign_ins RENAME COLUMN makers TO issuer_ids;
ALTER TABLE invitations RENAME COLUMN makers TO issuer_ids;
ALTER TABLE refresh_tokens RENAME COLUMN used_under TO idempotency_key_hash;
ALTER TABLE webhooks RENAME COLUMN makers TO issuer_ids;
ALTER TABLE webhooks RENAME COLUMN forsaken TO owner_revoked;
