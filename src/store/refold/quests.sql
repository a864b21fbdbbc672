UPDATE quests SET title_key = folded.title, search_key = folded.search
FROM unnest(:ids, :titles, :searches) AS folded (id, title, search)
WHERE quests.guild_id = :guild AND quests.id > :after AND quests.id <= :last AND quests.id = folded.id
