-- The condition on id lets the index pass over the dead rows that make up most of the outbox.
-- Between epochs, the next position may be one that a reader has passed already.
WITH committed AS (
    DELETE FROM event_outbox WHERE id > 0 AND current_epoch() IS NOT NULL RETURNING *
), numbered AS (
    INSERT INTO events (guild_id, created_at, audience, second_audience, readers, name, actor, data)
    SELECT guild_id, created_at, audience, second_audience, readers, name, actor, data FROM committed ORDER BY id
    RETURNING guild_id, position, readers
), notified AS (
    -- Nobody is told what they did as another of their characters, and others see only the character do it.
    INSERT INTO notifications (
        guild_id, recipient, created_at, quest_id, doer_id, author_id, subject, lasts, event_type, parts, memo, excluded
    )
    SELECT guild_id, recipient, created_at, quest_id,
        CASE WHEN doer_id = (SELECT player_id FROM users WHERE guild_id = event.guild_id AND id = author_id)
            THEN author_id ELSE doer_id END,
        author_id, subject, lasts, name, parts, memo, excluded
    FROM committed event
    CROSS JOIN ROWS FROM (jsonb_to_recordset(notices) AS (
        recipients bigint[], excluded bigint[], doer_id bigint, author_id bigint, includes_doer boolean, quest_id bigint,
        lasts text, subject bigint, parts text, memo text
    )) WITH ORDINALITY notice
    CROSS JOIN unnest(recipients) recipient
    WHERE notices IS NOT NULL AND (recipient < 0 OR (
        SELECT includes_doer OR coalesce(player_id, id) IS DISTINCT FROM (
            SELECT coalesce(player_id, id) FROM users WHERE guild_id = event.guild_id AND id = doer_id
        )
        FROM users WHERE guild_id = event.guild_id AND id = recipient
    ))
    ORDER BY event.id, notice.ordinality
)
INSERT INTO event_readers (guild_id, position, hunter_id)
SELECT guild_id, position, unnest(readers) FROM numbered WHERE readers IS NOT NULL
