-- Positions follow time, so the old events are the first ones, and no index on their age is needed.
WITH pruned AS (
    DELETE FROM events
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM events ORDER BY position LIMIT 2000))
        AND created_at < now() - :days * interval '24 hours'
    RETURNING guild_id, position, readers
), unlisted AS (
    DELETE FROM event_readers WHERE ctid = ANY (ARRAY(
        SELECT listed.ctid FROM pruned, unnest(readers) reader, LATERAL (
            SELECT ctid FROM event_readers WHERE hunter_id = reader AND guild_id = pruned.guild_id AND position = pruned.position OFFSET 0
        ) listed
    ))
), noted AS (
    INSERT INTO pruned_events AS known (guild_id, position)
    SELECT guild_id, max(position) FROM pruned GROUP BY guild_id
    ON CONFLICT (guild_id) DO UPDATE SET position = greatest(known.position, excluded.position)
)
SELECT count(*) FROM pruned
