SELECT :posting_columns
FROM (
    SELECT *, id + 0 AS place FROM quests WHERE guild_id = :guild AND state = 'available' AND id + 0 > :after
    ORDER BY id + 0 LIMIT :first_rows
) quests
WHERE strpos(title_key, :part) > 0 AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
ORDER BY place LIMIT :rows
