-- One short index scan for each combination, however rare its rows are.
SELECT :hunter_columns
FROM (
    SELECT found.* FROM unnest(:ranks) wanted_rank, unnest(:in_party) in_party, LATERAL (
        SELECT * FROM users
        WHERE guild_id = :guild AND rank = wanted_rank AND (party_id IS NOT NULL) = in_party
            AND retired IS DISTINCT FROM (NOT :retired) AND suspended IS DISTINCT FROM (NOT :suspended)
            AND pending IS DISTINCT FROM (NOT :pending)
            AND id + 0 > :after AND strpos(name_key, :part) > 0
            AND (strpos(name_key, :search) > 0 OR strpos(search_key, :search) > 0)
        ORDER BY id + 0 LIMIT :rows
    ) found
    ORDER BY found.id LIMIT :rows
) users
ORDER BY users.id
