SELECT quest.* FROM unnest(:quests) wanted,
    LATERAL (SELECT id, run_of IS NOT NULL FROM quests WHERE guild_id = :guild AND id = wanted FOR KEY SHARE) quest
