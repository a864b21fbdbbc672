-- One row of arrays, straight from the index: a thousand rows would cost more than all the rest of a recommendation.
SELECT array_agg(id), array_agg(tier), array_agg(reward), array_agg(repeat), array_agg(array_to_string(requires, ' '))
FROM quests WHERE guild_id = :guild AND state = 'available' AND gate = 1
