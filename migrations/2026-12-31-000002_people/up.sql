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
