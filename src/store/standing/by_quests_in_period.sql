SELECT hunter_id, quests_completed AS score, earned, quests_completed, renown AS gained_renown FROM tally_lines
WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND quests_completed >= 0
    AND greatest(earned, quests_completed, renown) > 0
