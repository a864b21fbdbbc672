-- A list of quests makes index scans for each of rank_keys, so an earlier key stays only while a quest has it.
UPDATE guilds
SET edition = :edition, edition_transaction = pg_current_xact_id()::text::bigint,
    rank_keys = ARRAY(
        SELECT unnest(:keys)
        UNION
        SELECT earlier FROM unnest(rank_keys) earlier, LATERAL (
            SELECT FROM unnest(:states) wanted_state, unnest(:types) wanted_type, LATERAL (
                SELECT FROM quests
                WHERE guild_id = :guild AND state = wanted_state AND rank = earlier AND quest_type = wanted_type
                ORDER BY id + 0 LIMIT 1
            ) found
            LIMIT 1
        ) in_use
        ORDER BY 1
    )
WHERE id = :guild
