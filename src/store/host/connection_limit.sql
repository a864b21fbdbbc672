-- A limit of -1 is none, and a superuser has only the server's.
SELECT least(
    current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
    CASE WHEN NOT rolsuper THEN least(nullif(rolconnlimit, -1), nullif(datconnlimit, -1)) END
)::bigint
FROM pg_roles, pg_database WHERE rolname = session_user AND datname = current_database()
