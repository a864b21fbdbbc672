-- A row for each hunter who holds the quest alone or with their party, or one row if nobody does. The last column says
-- whether it is a run of a quest that another requires.
SELECT statement_timestamp(), (SELECT (id, name, external_id) FROM users WHERE guild_id = :guild AND id = :sender),
    :quest_columns,
    holder.id, holder.name, holder.version, holder.power, holder.renown, holder.suspended, holder.player_id, holder.external_id,
    (SELECT external_id FROM parties WHERE guild_id = :guild AND id = quests.party_id), :hero_columns,
    (SELECT required FROM quests its WHERE its.guild_id = :guild AND its.id = quests.run_of) IS TRUE
FROM quests
LEFT JOIN LATERAL (
    SELECT id, name, version, power, renown, suspended, player_id, external_id FROM users
    WHERE guild_id = :guild AND id = quests.hunter_id
    UNION ALL
    SELECT id, name, version, power, renown, suspended, player_id, external_id FROM users
    WHERE guild_id = :guild AND party_id = quests.party_id
) holder ON true
LEFT JOIN heroes ON heroes.guild_id = :guild AND heroes.hunter_id = holder.id
WHERE quests.guild_id = :guild AND quests.id = :quest
