-- A hash of the client's address alone.
ALTER TABLE login_failures ADD client bytea;
CREATE INDEX login_failures_of_client ON login_failures (client, failed_at);

-- The last of each guild's events that was pruned.
CREATE TABLE event_horizons (
    guild_id bigint PRIMARY KEY,
    position bigint NOT NULL
);
CREATE INDEX event_horizons_by_position ON event_horizons (position);
