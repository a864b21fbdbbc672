ALTER TABLE webhooks RENAME COLUMN issuer_ids TO makers;
ALTER TABLE webhooks RENAME COLUMN owner_revoked TO forsaken;
ALTER TABLE summed_periods RENAME COLUMN snapshot TO seen;
ALTER TABLE sign_ins RENAME COLUMN issuer_ids TO makers;
ALTER TABLE invitations RENAME COLUMN issuer_ids TO makers;
ALTER TABLE refresh_tokens RENAME COLUMN idempotency_key_hash TO used_under;

ALTER TABLE summed_periods RENAME TO tallies;
ALTER INDEX summed_periods_pkey RENAME TO tallies_pkey;
ALTER TABLE period_totals RENAME TO tally_lines;
ALTER INDEX period_totals_pkey RENAME TO tally_lines_pkey;
ALTER TABLE pruned_events RENAME TO event_horizons;
ALTER INDEX pruned_events_pkey RENAME TO event_horizons_pkey;
ALTER INDEX pruned_events_by_position RENAME TO event_horizons_by_position;

DROP INDEX completed_quests, completed_runs, completed_by_party;
CREATE INDEX completed_by_party ON quests (taker_id, guild_id, (id + 0)) WHERE state = 'completed' AND taker_kind = 'party';

DROP FUNCTION tasks_are_full;
CREATE FUNCTION tasks_are_full(extras text, done bigint[]) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT done IS NOT NULL AND done = ARRAY(SELECT (task ->> 'count')::bigint FROM json_array_elements(extras::json -> 'tasks') task)
$$;

ALTER TABLE quests RENAME category TO gate;
ALTER TABLE quests RENAME options TO extras;
ALTER TABLE last_completions RENAME CONSTRAINT last_completions_guild_id_hunter_id_fkey TO deeds_guild_id_hunter_id_fkey;
ALTER TABLE last_completions RENAME TO deeds;
ALTER INDEX last_completions_pkey RENAME TO deeds_pkey;
ALTER INDEX last_completions_of_quest RENAME TO deeds_of_quest;
ALTER INDEX conditional_quests RENAME TO prospects;
ALTER INDEX unfinished_with_options RENAME TO unfinished_with_extras;
