-- A quest, and then the columns of taker.sql.
SELECT statement_timestamp(), (SELECT name FROM users WHERE guild_id = :guild AND id = :sender), :quest_columns,
    hunter.id, hunter.version, hunter.name, hunter.power,
    ARRAY(SELECT state FROM quests WHERE guild_id = :guild AND hunter_id = :hunter),
    parties.id, parties.version, parties.name,
    ARRAY(SELECT power FROM users WHERE guild_id = :guild AND party_id = hunter.party_id)
FROM quests, users hunter
LEFT JOIN LATERAL (SELECT * FROM parties WHERE guild_id = :guild AND id = hunter.party_id OFFSET 0) parties ON true
WHERE quests.guild_id = :guild AND quests.id = :quest
    AND hunter.guild_id = :guild AND hunter.id = :hunter AND hunter.role = 'hunter'
