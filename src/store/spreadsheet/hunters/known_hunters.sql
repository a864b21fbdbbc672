-- The hunters whom a sheet names, every member of the parties that it can affect, and perhaps their characters and players.
WITH found AS (
    SELECT DISTINCT id FROM unnest(
        ARRAY(SELECT (SELECT id FROM users WHERE guild_id = :guild AND username_key = wanted) FROM unnest(:usernames) wanted)
        || ARRAY(
            SELECT (SELECT hunter_id FROM hunter_external_ids WHERE guild_id = :guild AND external_id = wanted)
            FROM unnest(:external_ids) wanted)
        || ARRAY(
            SELECT unnest(ARRAY(SELECT id FROM users WHERE guild_id = :guild AND party_id = wanted))
            FROM unnest(:parties) wanted)
        || :ids
    ) id
    WHERE id IS NOT NULL
)
SELECT id FROM found
UNION
SELECT unnest(ARRAY(SELECT id FROM users WHERE guild_id = :guild AND player_id = found.id)) FROM found WHERE :with_characters
UNION
SELECT unnest(array_remove(ARRAY(SELECT player_id FROM users WHERE guild_id = :guild AND id = found.id), NULL))
FROM found WHERE :with_characters
ORDER BY id
