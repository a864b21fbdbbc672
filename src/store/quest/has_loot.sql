SELECT title FROM quests
WHERE guild_id + 0 = :guild AND extras IS NOT NULL AND state <> 'completed'
    AND extras::jsonb -> 'loot' @> jsonb_build_array(jsonb_build_object('item', :item))
LIMIT 1
