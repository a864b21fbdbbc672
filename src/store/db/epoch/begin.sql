-- The clock has passed every number that a lost epoch gave out, since none gives a million a second. A server that has
-- seen a higher position makes up for a clock that is behind.
WITH positions AS (
    SELECT setval(feed, greatest(nextval(feed), :seen + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint)) AS first
    FROM pg_get_serial_sequence('events', 'position') feed
), credentials AS (
    SELECT first, setval('credential_ids', greatest(nextval('credential_ids'), first)) FROM positions
)
INSERT INTO epoch (id, timeline, has_synchronous_standby) SELECT first, :timeline, :synchronous FROM credentials
ON CONFLICT (only_row) DO UPDATE
SET id = excluded.id, written_by = DEFAULT, server_started = DEFAULT, timeline = excluded.timeline,
    has_synchronous_standby = excluded.has_synchronous_standby
RETURNING id
