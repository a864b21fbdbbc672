DROP TABLE webhooks;
DROP TABLE event_horizons;
ALTER TABLE login_failures DROP client;
DROP INDEX deadlines;
CREATE INDEX deadlines ON quests (due_at) WHERE state = 'taken' AND due_at IS NOT NULL;
