-- The hunter's own line, and then those above it.
SELECT score, hunter_id FROM scores
WHERE (-score, hunter_id) <= ((SELECT -score FROM scores WHERE hunter_id = :hunter), :hunter)
    AND NOT (SELECT retired FROM users WHERE guild_id = :guild AND id = hunter_id)
ORDER BY -score DESC, hunter_id DESC LIMIT :rows
