-- The next mark is the oldest transaction still running, so one that commits late is not skipped.
SELECT ARRAY(SELECT credential_id FROM revocations WHERE transaction_id >= :mark),
    coalesce(array_agg(id), '{}'), coalesce(array_agg(edition), '{}'),
    pg_snapshot_xmin(pg_current_snapshot())::text::bigint
FROM guilds WHERE edition_transaction >= :mark
