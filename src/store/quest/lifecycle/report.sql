-- A row for each of the hunters and each quest with options that they hold, or one row for a hunter who holds none.
SELECT statement_timestamp(), (SELECT (id, name, external_id) FROM users WHERE guild_id = :guild AND id = :sender),
    hunter.id, hunter.player_id,
    :quest_columns
FROM unnest(:hunters::bigint[]) wanted,
LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted) hunter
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
