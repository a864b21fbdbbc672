SELECT best.* FROM unnest(:tiers) wanted, LATERAL (
    SELECT :posting_columns FROM quests
    WHERE guild_id + 0 = :guild AND state = 'available' AND gate = 0 AND tier = wanted
        AND (-reward, id) > (-:below, :after)
    ORDER BY -reward, id LIMIT :rows
) best
