UPDATE quests SET announced_for = session_at
WHERE guild_id = :guild AND id = :quest AND session_at IS DISTINCT FROM announced_for
    AND (session_at <= extract(epoch FROM statement_timestamp() + interval '1 hour') * 1000000) IS TRUE
RETURNING id
