-- Deletes the periods that nobody has read for a week, and those summed before PostgreSQL last started.
WITH forgotten AS (
    DELETE FROM summed_periods
    WHERE guild_id = :guild AND (summed_at < now() - interval '7 days' OR server_started <> pg_postmaster_start_time())
    RETURNING id
)
DELETE FROM period_totals WHERE ctid = ANY (ARRAY(
    SELECT unnest(ARRAY(SELECT ctid FROM period_totals WHERE period_id + 0 = forgotten.id)) FROM forgotten
))
