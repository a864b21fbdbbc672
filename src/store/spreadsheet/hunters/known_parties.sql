-- The parties that a sheet names, and those of the hunters whom it names.
SELECT party.id, party.name, party.external_id, CASE WHEN :with_metadata THEN party.metadata END,
    (SELECT count(*) > 0 FROM quests WHERE guild_id = :guild AND party_id = party.id)
FROM (
    SELECT (SELECT party_id FROM users WHERE guild_id = :guild AND username_key = wanted) FROM unnest(:usernames) wanted
    UNION
    SELECT (SELECT party_id FROM users WHERE guild_id = :guild AND id = wanted) FROM unnest(:ids) wanted
    UNION
    SELECT (SELECT id FROM parties WHERE guild_id = :guild AND name_key = wanted) FROM unnest(:party_names) wanted
    UNION
    SELECT (SELECT id FROM parties WHERE guild_id = :guild AND external_id = wanted) FROM unnest(:external_ids) wanted
) found (id), LATERAL (SELECT * FROM parties WHERE guild_id = :guild AND id = found.id OFFSET 0) party
