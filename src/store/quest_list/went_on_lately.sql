SELECT :quest_columns, went.share, went.completed_at
FROM quest_hunters went, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = went.quest_id OFFSET 0) quests
WHERE went.guild_id = :guild AND went.hunter_id + 0 = :hunter
    AND (went.completed_at, went.quest_id) < (coalesce(:until, 'infinity'), :before)
    AND (:party IS NULL OR (quests.taker_kind = 'party' AND quests.taker_id = :party))
ORDER BY went.completed_at DESC, went.quest_id DESC LIMIT :rows
