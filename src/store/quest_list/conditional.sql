SELECT :posting_columns
FROM unnest(:ids) wanted, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = wanted OFFSET 0) quests
WHERE state = 'available' AND gate = 1
