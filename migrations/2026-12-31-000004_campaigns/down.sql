DROP TABLE discord_roles, discord_notices, discord_messages, discord_codes, discord_members, discord_bots;
ALTER TABLE users DROP discord_from_officer;

DROP TABLE interests, proposals;
DROP INDEX unlisted_hunters;
ALTER TABLE users DROP profile, DROP pending, DROP note;
CREATE INDEX retired_hunters ON users (guild_id) WHERE retired;

UPDATE webhooks
SET types = array_remove(array_remove(array_remove(types, 'quest.cancelled'), 'quest.rescheduled'), 'quest.unseated');
DROP TABLE calendar_links;
ALTER TABLE sign_ups DROP place;
UPDATE quests SET state = 'available' WHERE state = 'cancelled';
ALTER TABLE quests DROP seats_given, DROP seating_at, DROP reminded_for;

ALTER TABLE gear DROP COLUMN shown;

DROP FUNCTION delete_notifications CASCADE;
DROP TABLE notification_cursors, notifications;
ALTER TABLE event_outbox DROP notices;
