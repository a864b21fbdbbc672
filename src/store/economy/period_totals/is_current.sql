-- A snapshot is valid only on the server that took it, and a dump may have copied it to another.
SELECT EXISTS (
    SELECT FROM summed_periods
    WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND ordered_by = :by
        AND server_started = pg_postmaster_start_time() AND summed_at > now() - interval '1 hour'
        AND (
            SELECT true FROM gains
            WHERE -guild_id = -:guild AND NOT pg_visible_in_snapshot(transaction_id, snapshot)
                AND transaction_id >= pg_snapshot_xmin(snapshot) AND transaction_id < pg_snapshot_xmax(pg_current_snapshot())
            LIMIT 1
        ) IS NULL
)
