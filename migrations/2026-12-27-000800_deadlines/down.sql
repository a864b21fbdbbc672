DROP INDEX deadlines;
CREATE INDEX deadlines ON quests (due_at) WHERE state = 'taken' AND due_at IS NOT NULL;
