-- When a quest that waits for review was handed in. Null for work that counts at its completion.
ALTER TABLE quests ADD submitted_at timestamptz;
ALTER TABLE quest_hunters ADD submitted_at timestamptz;
DROP INDEX completions;
CREATE INDEX completions ON quest_hunters ((guild_id + 0), coalesce(submitted_at, completed_at));
-- The condition always holds. It keeps a query that does not ask about that time on quests_by_completion.
CREATE INDEX completions_by_hunter ON quest_hunters ((hunter_id + 0), guild_id, coalesce(submitted_at, completed_at))
    WHERE coalesce(submitted_at, completed_at) IS NOT NULL;
CREATE OR REPLACE VIEW gains AS
SELECT guild_id, hunter_id, coalesce(submitted_at, completed_at) AS at, share AS coppers, renown, 1 AS quests, transaction_id
FROM quest_hunters
UNION ALL
SELECT guild_id, hunter_id, created_at, coppers, renown, 0, transaction_id FROM earned_awards;

-- Whether a quest has tasks and all are full.
CREATE FUNCTION tasks_are_full(extras text, done bigint[]) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT done IS NOT NULL AND done = ARRAY(SELECT (task ->> 'count')::bigint FROM json_array_elements(extras::json -> 'tasks') task)
$$;

-- Each time zone that the guild has left, with the last time at which it did.
ALTER TABLE guilds ADD past_time_zones jsonb;

CREATE INDEX offers_of_guild ON offers ((guild_id + 0), kind);
