UPDATE webhooks
SET types = array_remove(array_remove(array_remove(types, 'quest.cancelled'), 'quest.rescheduled'), 'quest.unseated');
DROP TABLE calendar_links;
ALTER TABLE sign_ups DROP place;
UPDATE quests SET state = 'available' WHERE state = 'cancelled';
ALTER TABLE quests DROP seats_given, DROP seating_at, DROP reminded_for;
