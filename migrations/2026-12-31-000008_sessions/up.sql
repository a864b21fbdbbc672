ALTER TABLE quests
    -- How many seats fair seating has given out. Null until it has run.
    ADD seats_given bigint,
    -- When longest_wait seats by itself. The server copies it from the options.
    ADD seating_at timestamptz,
    -- The session_at for which quest.reminder was due.
    ADD reminded_for bigint;
CREATE INDEX unseated_sessions ON quests (seating_at) WHERE seating_at IS NOT NULL AND seats_given IS NULL AND state = 'available';
CREATE INDEX unreminded_sessions ON quests (session_at)
    WHERE session_at IS DISTINCT FROM reminded_for AND state = ANY ('{available,taken}');

-- A session has no time limit. One of up to a day was the session's length.
UPDATE quests
SET options = CASE WHEN time_limit_seconds > 86400 THEN options
        ELSE (options::jsonb || jsonb_build_object('duration_seconds', time_limit_seconds))::text END,
    time_limit_seconds = NULL, due_at = NULL
WHERE session_at IS NOT NULL AND time_limit_seconds IS NOT NULL;

-- A list is in the order of coalesce(place, id). Seating shares out the list's ids as places, so a later arrival comes last.
ALTER TABLE sign_ups ADD place bigint;

CREATE TABLE calendar_links (
    guild_id bigint NOT NULL,
    user_id bigint NOT NULL,
    code_hash bytea NOT NULL UNIQUE,
    PRIMARY KEY (user_id, guild_id),
    FOREIGN KEY (guild_id, user_id) REFERENCES users ON DELETE CASCADE
);

-- A channel that hears of a session's start must also hear that it is off.
UPDATE webhooks SET types = types || '{quest.cancelled,quest.rescheduled,quest.unseated}'
WHERE format = 'discord' AND 'quest.starting' = ANY (types);
