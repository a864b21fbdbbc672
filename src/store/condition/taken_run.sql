SELECT (array_agg(id ORDER BY due_at < statement_timestamp() IS TRUE, id) FILTER (WHERE run_of = :quest AND state = 'taken'))[1]
FROM (
    SELECT id, run_of, state, due_at FROM quests WHERE guild_id = :guild AND hunter_id = :hunter
    UNION ALL
    SELECT id, run_of, state, due_at FROM quests
    WHERE guild_id = :guild AND party_id = (SELECT party_id FROM users WHERE guild_id = :guild AND id = :hunter)
) held
