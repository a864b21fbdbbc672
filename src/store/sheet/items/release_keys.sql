-- Lets items swap their names and external ids. A key that starts with a space is no name's.
UPDATE items SET name_key = ' ' || id, external_id = NULL WHERE guild_id = :guild AND id = ANY (:items)
