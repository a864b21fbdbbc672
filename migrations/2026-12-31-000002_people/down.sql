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
