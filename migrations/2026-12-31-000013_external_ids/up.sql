ALTER TABLE users ADD other_external_ids text[] COLLATE "C" NOT NULL DEFAULT '{}';

-- Every external id of every hunter, so that one index keeps them all unique. Only the triggers below write it.
DROP INDEX hunter_external_id_taken;
CREATE TABLE hunter_external_ids (
    guild_id bigint NOT NULL,
    hunter_id bigint NOT NULL,
    external_id text COLLATE "C" NOT NULL,
    CONSTRAINT hunter_external_id_taken PRIMARY KEY (external_id, guild_id)
);
INSERT INTO hunter_external_ids SELECT guild_id, id, external_id FROM users WHERE external_id IS NOT NULL;

-- Once for each statement, since an import inserts thousands.
CREATE FUNCTION add_external_ids() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hunter_external_ids
    SELECT DISTINCT guild_id, id, known FROM added, unnest(other_external_ids || external_id) known WHERE known IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER add_external_ids AFTER INSERT ON users REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION add_external_ids();

-- After a deletion, NEW is null.
CREATE FUNCTION replace_external_ids() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM hunter_external_ids
    WHERE guild_id = OLD.guild_id AND external_id = ANY (OLD.other_external_ids || OLD.external_id);
    INSERT INTO hunter_external_ids
    SELECT DISTINCT NEW.guild_id, NEW.id, known FROM unnest(NEW.other_external_ids || NEW.external_id) known
    WHERE known IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER change_external_ids AFTER UPDATE OF external_id, other_external_ids ON users FOR EACH ROW
    WHEN (OLD.external_id IS DISTINCT FROM NEW.external_id OR OLD.other_external_ids <> NEW.other_external_ids)
    EXECUTE FUNCTION replace_external_ids();
CREATE TRIGGER delete_external_ids AFTER DELETE ON users FOR EACH ROW
    WHEN (OLD.external_id IS NOT NULL OR OLD.other_external_ids <> '{}')
    EXECUTE FUNCTION replace_external_ids();
