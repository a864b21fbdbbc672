-- A notification has its event's time, and becomes visible with it. So one snapshot finds each exactly once, by an
-- index that exists anyway.
WITH unread AS MATERIALIZED (
    SELECT position, name, created_at, CASE WHEN name LIKE 'quest.%' THEN (data::json ->> 'quest_id')::bigint END AS quest_id
    FROM events WHERE guild_id = :guild AND position + 0 > :after
), told AS MATERIALIZED (
    SELECT found.id, found.recipient, found.excluded, found.event_type = ANY (:mentioned) AND (
        found.event_type <> 'quest.deleted'
        OR EXISTS (SELECT FROM discord_messages WHERE guild_id = :guild AND quest_id = found.quest_id AND NOT is_over)
    ) AS is_mention
    FROM (SELECT DISTINCT created_at FROM unread) moment,
        LATERAL (SELECT * FROM notifications WHERE created_at = moment.created_at AND guild_id + 0 = :guild OFFSET 0) found
), addressed AS (
    -- A character's go to their player, unless the character is a member too.
    SELECT told.id, recipient, hunter_id, is_mention
    FROM told, LATERAL (
        SELECT CASE WHEN external_id LIKE 'discord:%' THEN id ELSE player_id END AS hunter_id
        FROM users WHERE guild_id = :guild AND id = told.recipient OFFSET 0
    ) member
    WHERE recipient > 0 AND hunter_id IS NOT NULL
        AND (is_mention OR (SELECT direct_messages FROM discord_members WHERE guild_id = :guild AND hunter_id = member.hunter_id))
    UNION ALL
    SELECT told.id, recipient, officer.id, false
    FROM told, LATERAL (SELECT id, permissions FROM users WHERE guild_id = :guild AND permissions <> 0 OFFSET 0) officer
    WHERE recipient < 0 AND officer.permissions & -recipient <> 0
        AND (SELECT direct_messages FROM discord_members WHERE guild_id = :guild AND hunter_id = officer.id)
        AND (excluded && (officer.id || ARRAY(SELECT id FROM users WHERE player_id = officer.id AND guild_id = :guild))) IS NOT TRUE
), queued AS (
    INSERT INTO discord_notices (guild_id, notification_id, recipient, hunter_id, is_mention)
    SELECT :guild, id, recipient, hunter_id, is_mention FROM addressed ON CONFLICT DO NOTHING
)
SELECT max(position), array_agg(DISTINCT name), array_remove(array_agg(DISTINCT quest_id), NULL)
FROM unread HAVING count(*) > 0
