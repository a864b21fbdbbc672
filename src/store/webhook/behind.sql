-- The running webhooks that have events to look at, and from when each may.
SELECT guild_id, id, greatest(next_attempt_at, leased_until, statement_timestamp()), statement_timestamp()
FROM webhooks, LATERAL (
    SELECT FROM events
    WHERE events.guild_id = webhooks.guild_id AND position + 0 > sent_through ORDER BY position + 0 LIMIT 1
) waiting
WHERE NOT paused
ORDER BY guild_id, id
