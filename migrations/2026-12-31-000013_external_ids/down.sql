DROP FUNCTION add_external_ids, replace_external_ids CASCADE;
DROP TABLE hunter_external_ids;
ALTER TABLE users DROP other_external_ids;
CREATE UNIQUE INDEX hunter_external_id_taken ON users (external_id, guild_id) WHERE external_id IS NOT NULL;
