-- All that decides what a hunter may take. Then the guild's edition, and the tiers of earlier ones that are on its board.
SELECT hunter.id, hunter.version, hunter.name, hunter.power, hunter.retired, hunter.player_id,
    ARRAY(SELECT state FROM quests WHERE guild_id = :guild AND hunter_id = :hunter),
    parties.id, parties.version, parties.name, members.names, members.powers,
    (SELECT edition FROM guilds WHERE id = :guild),
    ARRAY(SELECT DISTINCT tier FROM quests WHERE guild_id + 0 = :guild AND state = 'available' AND tier < :first_tier)
FROM users hunter
LEFT JOIN LATERAL (SELECT * FROM parties WHERE guild_id = :guild AND id = hunter.party_id OFFSET 0) parties ON true,
LATERAL (
    SELECT coalesce(array_agg(name), '{}') AS names, coalesce(array_agg(power), '{}') AS powers
    FROM users WHERE guild_id = :guild AND party_id = hunter.party_id
) members
WHERE hunter.guild_id = :guild AND hunter.id = :hunter AND hunter.role = 'hunter'
