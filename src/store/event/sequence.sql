-- The condition on id lets the index pass over the dead rows that make up most of the outbox.
WITH committed AS (DELETE FROM event_outbox WHERE id > 0 RETURNING *)
INSERT INTO events (guild_id, created_at, audience, second_audience, name, actor, data)
SELECT guild_id, created_at, audience, second_audience, name, actor, data FROM committed ORDER BY id
