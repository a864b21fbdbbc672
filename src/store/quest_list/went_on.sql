SELECT :quest_columns, went.share, went.completed_at
FROM quest_hunters went, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = went.quest_id OFFSET 0) quests
WHERE went.guild_id = :guild AND went.hunter_id = :hunter AND went.quest_id > :after
    AND (:party IS NULL OR (quests.taker_kind = 'party' AND quests.taker_id = :party))
ORDER BY went.quest_id LIMIT :rows
