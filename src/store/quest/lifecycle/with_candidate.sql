-- A quest, and then the hunter as in candidate.sql.
SELECT statement_timestamp(), (SELECT (id, name, external_id) FROM users WHERE guild_id = :guild AND id = :sender),
    :quest_columns,
    hunter.id, hunter.version, hunter.name, hunter.power, hunter.external_id, hunter.retired, hunter.suspended, hunter.pending, hunter.player_id,
    ARRAY(SELECT state FROM quests WHERE guild_id = :guild AND hunter_id = hunter.id),
    parties.id, parties.version, parties.name, parties.external_id, members.*,
    (SELECT count(*) FROM quests WHERE :party_limit > 0 AND guild_id = :guild AND party_id = hunter.party_id)
FROM quests, users hunter
LEFT JOIN LATERAL (SELECT * FROM parties WHERE guild_id = :guild AND id = hunter.party_id OFFSET 0) parties ON true,
LATERAL (
    SELECT array_agg(id) AS ids, array_agg(version) AS versions, array_agg(name) AS names, array_agg(power) AS powers,
        array_agg(external_id) AS external_ids
    FROM users WHERE guild_id = :guild AND party_id = hunter.party_id
) members
WHERE quests.guild_id = :guild AND quests.id = :quest
    AND hunter.guild_id = :guild AND hunter.role = 'hunter'
    AND hunter.id = coalesce(:hunter, (
        SELECT hunter_id FROM hunter_external_ids WHERE guild_id = :guild AND external_id = :external_id))
