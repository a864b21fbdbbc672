-- Looks up a search's candidates in their order, until the page is full.
SELECT :hunter_columns
FROM unnest(:ids) WITH ORDINALITY AS wanted (id, place),
    LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted.id OFFSET 0) users
WHERE role = 'hunter' AND coalesce(rank = :rank, true) AND (party_id IS NOT NULL) = ANY (:in_party)
    AND retired IS DISTINCT FROM (NOT :retired) AND suspended IS DISTINCT FROM (NOT :suspended)
    AND pending IS DISTINCT FROM (NOT :pending)
    AND strpos(name_key, :part) > 0 AND (strpos(name_key, :search) > 0 OR strpos(search_key, :search) > 0)
ORDER BY place LIMIT :rows
