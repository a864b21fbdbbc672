-- By guild, so that one guild's backlog does not stand before the others' deadlines.
DROP INDEX deadlines;
CREATE INDEX deadlines ON quests (guild_id, due_at) WHERE state = 'taken' AND due_at IS NOT NULL;
