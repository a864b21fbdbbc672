-- The hunters whom a sheet names, and every member of the parties that it can affect.
SELECT DISTINCT id FROM unnest(
    ARRAY(SELECT (SELECT id FROM users WHERE guild_id = :guild AND username_key = wanted) FROM unnest(:usernames) wanted)
    || ARRAY(SELECT (SELECT id FROM users WHERE guild_id = :guild AND external_id = wanted) FROM unnest(:external_ids) wanted)
    || ARRAY(
        SELECT unnest(ARRAY(SELECT id FROM users WHERE guild_id = :guild AND party_id = wanted))
        FROM unnest(:parties) wanted)
) id
WHERE id IS NOT NULL ORDER BY id
