SELECT count(*) FILTER (WHERE score > :score), count(*) FROM scores
WHERE (-score, hunter_id) < (-:score, :hunter)
    AND hunter_id NOT IN (SELECT id FROM users WHERE guild_id = :guild AND retired)
