SELECT wanted, quest.id, quest.run_of IS NOT NULL
FROM unnest(:external_ids) wanted,
    LATERAL (SELECT id, run_of FROM quests WHERE guild_id = :guild AND external_id = wanted OFFSET 0) quest
