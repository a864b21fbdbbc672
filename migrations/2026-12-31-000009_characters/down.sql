DROP TABLE interests, proposals;
DROP INDEX unlisted_hunters;
ALTER TABLE users DROP profile, DROP pending, DROP note;
CREATE INDEX unlisted_hunters ON users (guild_id) WHERE retired OR suspended;
