-- No index has "- 0", so only the trigrams are of use.
SELECT :posting_columns
FROM quests
WHERE state = 'available' AND title_key || ' ' || search_key LIKE :pattern AND guild_id - 0 = :guild AND id - 0 > :after
    AND strpos(title_key, :part) > 0 AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
ORDER BY id LIMIT :rows
