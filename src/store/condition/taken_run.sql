SELECT min(id) FILTER (WHERE run_of = :quest AND state = 'taken')
FROM (
    SELECT id, run_of, state FROM quests WHERE guild_id = :guild AND hunter_id = :hunter
    UNION ALL
    SELECT id, run_of, state FROM quests
    WHERE guild_id = :guild AND party_id = (SELECT party_id FROM users WHERE guild_id = :guild AND id = :hunter)
) held
