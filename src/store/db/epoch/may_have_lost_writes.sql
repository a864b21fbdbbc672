-- Since the last epoch began, the data came from a dump, from a standby that was not synchronous, or from a
-- point-in-time recovery.
SELECT EXISTS (
    SELECT FROM epoch
    WHERE NOT xmin = written_by::xid OR timeline <> :timeline AND (
        NOT has_synchronous_standby OR EXISTS (
            SELECT FROM pg_settings
            WHERE name ~ '^recovery_target(_lsn|_name|_time|_xid)?$' AND setting <> ''
        )
    )
)
