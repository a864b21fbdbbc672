-- Increments the version, so a concurrent submit fails its optimistic lock, retries and records the completion.
WITH marked AS (
    UPDATE quests SET required = true, version = version + 1
    WHERE guild_id = :guild AND id = :quest AND NOT required
    RETURNING id, state, taken_at, coalesce(hunter_ids, ARRAY[taker_id]) AS participants
)
INSERT INTO last_completions (guild_id, hunter_id, quest_id, taken_at)
SELECT :guild, hunter.id, marked.id, marked.taken_at
FROM marked, unnest(participants) wanted, LATERAL (SELECT id FROM users WHERE guild_id = :guild AND id = wanted FOR KEY SHARE) hunter
WHERE marked.state = 'completed'
ON CONFLICT DO NOTHING
