-- A row for each hunter: their completions, all or only some, and the runs that they hold. One that is overdue is as good as gone,
-- or as submitted if its tasks are full.
SELECT statement_timestamp(), (SELECT past_time_zones::text FROM guilds WHERE id = :guild), hunter.id, hunter.version, done.*, runs.*
FROM unnest(:hunters::bigint[]) wanted,
LATERAL (SELECT id, version, party_id FROM users WHERE guild_id = :guild AND id = wanted OFFSET 0) hunter,
LATERAL (
    SELECT coalesce(array_agg(quest_id), '{}') AS quests, coalesce(array_agg(taken_at), '{}') AS takes
    FROM (
        SELECT quest_id, taken_at FROM last_completions WHERE :quests IS NULL AND guild_id = :guild AND hunter_id = hunter.id
        UNION ALL
        SELECT completion.* FROM unnest(:quests::bigint[]) quest, LATERAL (
            SELECT quest_id, taken_at FROM last_completions WHERE guild_id = :guild AND hunter_id = hunter.id AND quest_id = quest OFFSET 0
        ) completion
    ) last_completions
) done,
LATERAL (
    SELECT coalesce(array_agg(run_of), '{}') AS repeatable, coalesce(array_agg(CASE WHEN due_at < statement_timestamp() THEN 'submitted' ELSE state END), '{}') AS states,
        coalesce(array_agg(taken_at), '{}') AS takes
    FROM (
        SELECT run_of, state, taken_at, due_at, options, tasks_done FROM quests WHERE guild_id = :guild AND hunter_id = hunter.id
        UNION ALL
        SELECT run_of, state, taken_at, due_at, options, tasks_done FROM quests WHERE guild_id = :guild AND party_id = hunter.party_id
    ) held
    WHERE num_nonnulls(run_of) = 1
        AND CASE WHEN state = 'taken' AND due_at < statement_timestamp() THEN tasks_are_full(options, tasks_done) ELSE true END
) runs
