WITH moves AS MATERIALIZED (
    SELECT created_at, kind, memo, memo_id FROM item_history
    WHERE guild_id = :guild AND hunter_id = ANY (:hunters) AND kind NOT IN ('reward', 'purchase')
), own_memos AS (
    -- The reason for an award to several hunters is the others' too.
    UPDATE memos SET memo = :erased
    WHERE guild_id = :guild AND memo <> :erased AND id IN (
        SELECT memo_id FROM moves
        EXCEPT
        SELECT memo_id FROM item_history
        WHERE guild_id = :guild AND hunter_id <> ALL (:hunters) AND kind NOT IN ('gift', 'trade')
            AND memo_id IN (SELECT memo_id FROM moves)
    )
), other_sides AS (
    -- Rows from release 0.2.0 have the memo itself, on both sides of a gift or trade.
    UPDATE item_history SET memo = :erased
    WHERE guild_id = :guild AND hunter_id <> ALL (:hunters) AND memo <> :erased AND kind IN ('gift', 'trade')
        AND (created_at, memo) IN (SELECT created_at, memo FROM moves)
), former_characters AS (
    -- A character's username is made from their player's, and they may have been handed on or set free since.
    UPDATE users
    SET username = 'character.' || id, username_key = 'character.' || id, search_key = 'character.' || id, version = version + 1
    WHERE guild_id = :guild AND password_hash IS NULL AND EXISTS (
        SELECT FROM unnest(:names) erased
        WHERE starts_with(lower(username), lower(erased) || '.')
            AND (player_id IS NOT NULL OR substr(username_key, length(erased) + 2) = replace(name_key, ' ', '-'))
    )
), late_notifications AS (
    -- The sequencer may have written these while their recipient was being deleted.
    DELETE FROM notifications WHERE guild_id = :guild AND recipient = ANY (:hunters)
), old_keys AS (
    -- Another player's deleted character keeps their row, by which erasing that player finds them.
    DELETE FROM former_keys
    WHERE guild_id = :guild AND CASE kind
        WHEN 'username' THEN owner_id = ANY (:hunters)
            OR player_id IS NULL AND EXISTS (SELECT FROM unnest(:names) erased WHERE starts_with(key, lower(erased) || '.'))
        ELSE key COLLATE "default" ~* ANY (:words)
    END
)
-- A program may have built an Idempotency-Key from their external id.
DELETE FROM idempotency_records
WHERE guild_id = :guild AND (user_id = ANY (:hunters) OR key COLLATE "default" ~* ANY (:words))
