-- An epoch is a stretch of time in which the database is known to have lost nothing. Each start of PostgreSQL, each
-- promotion and each restore ends one, and the first server to connect begins the next.
CREATE TABLE epoch (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- The clock's microseconds when it began. Its event positions and credential ids are higher.
    id bigint NOT NULL,
    -- Equals the row's xmin, unless the row was loaded from a dump.
    written_by xid8 NOT NULL DEFAULT pg_current_xact_id(),
    server_started timestamptz NOT NULL DEFAULT pg_postmaster_start_time(),
    -- Null where the host does not tell.
    timeline text,
    has_synchronous_standby boolean NOT NULL
);

-- Null between the end of one epoch and the beginning of the next.
CREATE FUNCTION current_epoch() RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT id FROM epoch WHERE xmin = written_by::xid AND server_started = pg_postmaster_start_time());
END $$;

-- A list of quests makes index scans for each of these keys, so those that nothing uses are dropped.
UPDATE guilds SET rank_keys = ARRAY(
    SELECT rank FROM quests WHERE guild_id = guilds.id
    UNION
    SELECT (rank ->> 'key') COLLATE "C" FROM rulebooks, json_array_elements(document::json -> 'ranks') rank
    WHERE guild_id = guilds.id AND rulebooks.edition = guilds.edition
    ORDER BY 1
) WHERE edition > 0;
