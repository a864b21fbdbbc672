SELECT id, tier, reward, repeat, requires FROM quests
WHERE guild_id = :guild AND state = 'available' AND gate = 1 AND tier = ANY (:tiers) AND (-reward, id) > (-:below, :after)
ORDER BY reward DESC, id LIMIT :rows
