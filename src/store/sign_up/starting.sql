-- One that is locked must not hold up the rest, nor must a guild whose rulebook is being changed.
SELECT guild_id, id FROM quests
WHERE session_at IS DISTINCT FROM announced_for AND state = ANY ('{available,taken}')
    AND session_at > (extract(epoch FROM statement_timestamp()) * 1000000)::bigint
    AND session_at <= (extract(epoch FROM statement_timestamp() + interval '1 hour') * 1000000)::bigint
    AND pg_try_advisory_xact_lock_shared(-guild_id)
ORDER BY session_at LIMIT :rows
FOR NO KEY UPDATE SKIP LOCKED
