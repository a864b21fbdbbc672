SELECT best.* FROM unnest(:ranks) wanted, LATERAL (
    SELECT :posting_columns FROM quests
    WHERE guild_id = :guild AND state = 'available' AND ascii(rank) = ascii(wanted)
        AND (-reward, id) > (-:below, :after)
    ORDER BY -reward, id LIMIT :rows
) best
