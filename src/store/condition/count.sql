SELECT count(*) FILTER (WHERE repeat IS NOT NULL OR requires IS NOT NULL)
FROM quests WHERE guild_id + 0 = :guild AND state = 'available' AND gate > 0
