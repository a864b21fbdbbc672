SELECT item_id, (SELECT name FROM items WHERE guild_id = :guild AND id = item_id), quantity
FROM holdings WHERE guild_id = :guild AND hunter_id = :hunter AND item_id + 0 > :after
ORDER BY item_id + 0 LIMIT :rows
