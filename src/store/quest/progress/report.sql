-- A row for each of the hunters and each quest with options that they hold, or one row for a hunter who holds none.
SELECT statement_timestamp(), (SELECT (id, name, external_id) FROM users WHERE guild_id = :guild AND id = :sender),
    counter.*, hunter.id, hunter.player_id, NOT (hunter.retired OR hunter.suspended OR hunter.pending), tally.*,
    :quest_columns
FROM unnest(:hunters::bigint[]) wanted,
LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted) hunter
LEFT JOIN LATERAL (SELECT version, listeners FROM counters WHERE guild_id = :guild AND key = :task) counter ON true
LEFT JOIN LATERAL (
    SELECT version, total, day, day_total, checked, counts FROM tallies
    WHERE guild_id = :guild AND hunter_id = hunter.id AND key = :task OFFSET 0
) tally ON true
LEFT JOIN LATERAL (
    SELECT * FROM quests WHERE guild_id = :guild AND hunter_id = hunter.id
    UNION ALL
    SELECT * FROM quests WHERE guild_id = :guild AND party_id = hunter.party_id
    UNION ALL
    SELECT session.* FROM company_members member,
        LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = member.quest_id OFFSET 0) session
    WHERE member.guild_id = :guild AND member.hunter_id = hunter.id
) quests ON quests.options IS NOT NULL
WHERE hunter.role = 'hunter'
