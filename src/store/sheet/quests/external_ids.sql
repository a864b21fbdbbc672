SELECT wanted, (SELECT external_id FROM quests WHERE guild_id = :guild AND id = wanted) FROM unnest(:quests) wanted
