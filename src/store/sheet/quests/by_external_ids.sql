SELECT :quest_columns
FROM unnest(:external_ids) wanted,
    LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND external_id = wanted OFFSET 0) quests
