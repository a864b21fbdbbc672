-- Whether the subject of the row `shown` still is as it was when the row was written. `Lasts` names the cases.
CASE
    WHEN shown.lasts IS NULL THEN true
    WHEN shown.lasts = 'while_proposed' THEN (
        SELECT state = 'open' FROM proposals WHERE id = shown.subject AND guild_id = shown.guild_id
    ) IS TRUE
    WHEN shown.lasts = 'while_pending' THEN (
        SELECT pending AND note IS NULL AND NOT (retired OR suspended)
        FROM users WHERE id = shown.subject AND guild_id = shown.guild_id
    ) IS TRUE AND NOT EXISTS (
        SELECT FROM notifications
        WHERE recipient = shown.recipient AND guild_id = shown.guild_id AND id > shown.id
            AND lasts IS NOT DISTINCT FROM shown.lasts AND subject = shown.subject
    )
    WHEN shown.lasts = 'while_offered' THEN (
        SELECT expires_at > statement_timestamp() FROM offers WHERE id = shown.subject AND guild_id = shown.guild_id
    ) IS TRUE
    ELSE (
        SELECT CASE shown.lasts
            -- The times tell this take or submission from a later one.
            WHEN 'while_taken' THEN state = 'taken' AND taken_at <= shown.created_at
            WHEN 'while_submitted' THEN state = 'submitted' AND submitted_at <= shown.created_at
            WHEN 'while_signed_up' THEN state = 'available' AND EXISTS (
                SELECT FROM sign_ups
                WHERE hunter_id = shown.recipient AND guild_id = shown.guild_id AND quest_id + 0 = shown.quest_id
            )
            WHEN 'until_start' THEN state = 'available' AND session_at = shown.subject
                AND session_at > extract(epoch FROM statement_timestamp()) * 1000000
                AND ((options::json ->> 'host_id')::bigint = shown.recipient OR EXISTS (
                    SELECT FROM sign_ups
                    WHERE hunter_id = shown.recipient AND guild_id = shown.guild_id AND quest_id + 0 = shown.quest_id
                ))
        END
        FROM quests WHERE guild_id = shown.guild_id AND id = shown.quest_id
    ) IS TRUE AND shown.id = (
        SELECT max(id) FILTER (WHERE recipient = shown.recipient AND lasts = shown.lasts)
        FROM notifications WHERE quest_id = shown.quest_id AND guild_id = shown.guild_id AND lasts IS NOT NULL
    )
END
