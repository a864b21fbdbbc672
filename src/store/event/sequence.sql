-- The condition on id lets the index pass over the dead rows that make up most of the outbox.
-- Between epochs, the next position may be one that a reader has passed already.
WITH committed AS (
    DELETE FROM event_outbox WHERE id > 0 AND current_epoch() IS NOT NULL RETURNING *
), numbered AS (
    INSERT INTO events (guild_id, created_at, audience, second_audience, readers, name, actor, data)
    SELECT guild_id, created_at, audience, second_audience, readers, name, actor, data FROM committed ORDER BY id
    RETURNING guild_id, position, readers
)
INSERT INTO event_readers (guild_id, position, hunter_id)
SELECT guild_id, position, unnest(readers) FROM numbered WHERE readers IS NOT NULL
