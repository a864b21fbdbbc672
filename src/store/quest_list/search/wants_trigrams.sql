SELECT to_regclass('board_by_trigrams') IS NOT NULL AND (
    SELECT id FROM quests WHERE guild_id = :guild AND state = 'available' AND id + 0 > :after
    ORDER BY id + 0 OFFSET :first_rows LIMIT 1
) IS NOT NULL
