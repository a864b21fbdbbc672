-- Nearly always the guild has no overdue quest at all.
SELECT id FROM (
    SELECT id, party_id, coalesce(ARRAY[id, hunter_id, party_id] || hunter_ids && :ids, false) AS is_named
    FROM quests WHERE guild_id = :guild AND state = 'taken' AND due_at < statement_timestamp() ORDER BY due_at
) overdue
WHERE is_named OR (:of_any_party AND party_id IS NOT NULL)
ORDER BY is_named DESC LIMIT 100
