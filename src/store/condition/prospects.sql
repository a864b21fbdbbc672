SELECT id, tier, reward, repeat, requires FROM quests
WHERE guild_id + 0 = :guild AND state = 'available' AND gate = 1 AND array_position(:tiers, tier) > 0
