-- Period totals

-- A period is summed for each order that somebody reads, so that a row has two short index entries.
DROP TABLE summed_periods, period_totals;
-- Not an identity, whose sequence would be unlogged, and unreadable to a backup from a standby.
CREATE SEQUENCE summed_period_ids;
CREATE UNLOGGED TABLE summed_periods (
    guild_id bigint NOT NULL,
    id bigint NOT NULL DEFAULT nextval('summed_period_ids'),
    starts_at timestamptz NOT NULL,
    ends_at timestamptz NOT NULL,
    summed_at timestamptz NOT NULL DEFAULT now(),
    server_started timestamptz NOT NULL DEFAULT pg_postmaster_start_time(),
    -- The transactions whose gains it counts.
    snapshot pg_snapshot NOT NULL DEFAULT pg_current_snapshot(),
    ordered_by text COLLATE "C" NOT NULL,
    PRIMARY KEY (guild_id, starts_at, ends_at, ordered_by)
);
CREATE UNLOGGED TABLE period_totals (
    guild_id bigint NOT NULL,
    period_id bigint NOT NULL,
    hunter_id bigint NOT NULL,
    -- A copy of the total that the period is ordered by.
    score bigint NOT NULL,
    earned bigint NOT NULL,
    quests_completed bigint NOT NULL,
    renown bigint NOT NULL,
    PRIMARY KEY (period_id, hunter_id, guild_id)
);
CREATE INDEX period_by_score ON period_totals ((period_id + 0), (-score), hunter_id);

-- Their gains stay. Listing them is cheaper than looking up every hunter who has a gain in a period.
CREATE TABLE deleted_hunters (
    guild_id bigint NOT NULL,
    hunter_id bigint NOT NULL,
    PRIMARY KEY (guild_id, hunter_id)
);
INSERT INTO deleted_hunters SELECT guild_id, hunter_id FROM gains EXCEPT SELECT guild_id, hunter_id FROM purses;

-- Searching hunters

-- Apart from users, where each change of renown or party would add all of a hunter's trigrams to the index again. The
-- triggers below fill it, and deleting a hunter removes their row.
CREATE TABLE hunter_search (
    guild_id bigint NOT NULL,
    hunter_id bigint NOT NULL,
    keys text COLLATE "C" NOT NULL,
    PRIMARY KEY (guild_id, hunter_id)
);
INSERT INTO hunter_search SELECT guild_id, id, name_key || ' ' || search_key FROM users;

-- Every search reads the whole pending list, so that is kept short. A shorter one would slow imports.
DO $$
BEGIN
    EXECUTE format(
        'CREATE INDEX hunters_by_trigrams ON hunter_search USING gin (keys %s.gin_trgm_ops) WITH (gin_pending_list_limit = 512)',
        (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm')
    );
EXCEPTION WHEN OTHERS THEN
    RAISE NOTICE 'pg_trgm cannot be used: %', SQLERRM;
END $$;

-- Once for each statement, since an import inserts thousands.
CREATE FUNCTION add_search_keys() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hunter_search SELECT guild_id, id, name_key || ' ' || search_key FROM added;
    RETURN NULL;
END $$;
CREATE TRIGGER add_search_keys AFTER INSERT ON users REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION add_search_keys();

CREATE FUNCTION replace_search_keys() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hunter_search SET keys = NEW.name_key || ' ' || NEW.search_key WHERE guild_id = OLD.guild_id AND hunter_id = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER change_search_keys AFTER UPDATE OF name_key, search_key ON users FOR EACH ROW
    WHEN (OLD.name_key <> NEW.name_key OR OLD.search_key <> NEW.search_key) EXECUTE FUNCTION replace_search_keys();

-- Events

-- Each take and submit of a party adds a row for each member, so the table has one index. Its rows are inserted and
-- deleted by the statements that insert and delete their events.
ALTER TABLE event_readers DROP CONSTRAINT event_readers_position_guild_id_fkey, DROP CONSTRAINT event_readers_pkey,
    ADD PRIMARY KEY (hunter_id, guild_id, position);
DROP INDEX events_of_reader;

-- Recommendations

-- They read every entry for a hunter to whom all are closed, so the index alone must tell which are in their window.
DROP INDEX conditional_quests;
CREATE INDEX conditional_quests ON quests (guild_id, reward DESC, id) INCLUDE (tier, repeat, requires, opens_at, closes_at)
    WHERE state = 'available' AND category = 1;
