ALTER TABLE deeds RENAME TO last_completions;
ALTER INDEX deeds_pkey RENAME TO last_completions_pkey;
ALTER INDEX deeds_of_quest RENAME TO last_completions_of_quest;
ALTER INDEX prospects RENAME TO conditional_quests;
ALTER INDEX unfinished_with_extras RENAME TO unfinished_with_options;
ALTER TABLE last_completions RENAME CONSTRAINT deeds_guild_id_hunter_id_fkey TO last_completions_guild_id_hunter_id_fkey;
ALTER TABLE quests RENAME extras TO options;
-- The enum `Category` in the server: 0 plain, 1 conditional, 2 session.
ALTER TABLE quests RENAME gate TO category;

-- Whether a quest has tasks and all are full.
DROP FUNCTION tasks_are_full;
CREATE FUNCTION tasks_are_full(options text, done bigint[]) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT done IS NOT NULL AND done = ARRAY(SELECT (task ->> 'count')::bigint FROM json_array_elements(options::json -> 'tasks') task)
$$;

-- Completed quests are listed by time of completion.
CREATE INDEX completed_quests ON quests (rank, quest_type, (guild_id + 0), completed_at, id) WHERE state = 'completed';
CREATE INDEX completed_runs ON quests (run_of, (guild_id + 0), completed_at, id) WHERE state = 'completed' AND run_of IS NOT NULL;
DROP INDEX completed_by_party;
CREATE INDEX completed_by_party ON quests (taker_id, guild_id, completed_at, id) WHERE state = 'completed' AND taker_kind = 'party';
