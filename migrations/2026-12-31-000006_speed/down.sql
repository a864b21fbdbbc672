DROP INDEX conditional_quests;
CREATE INDEX conditional_quests ON quests (guild_id, reward DESC, id) INCLUDE (tier, repeat, requires)
    WHERE state = 'available' AND category = 1;

ALTER TABLE event_readers DROP CONSTRAINT event_readers_pkey, ADD PRIMARY KEY (position, guild_id, hunter_id),
    ADD FOREIGN KEY (position, guild_id) REFERENCES events ON DELETE CASCADE;
CREATE INDEX events_of_reader ON event_readers (hunter_id, guild_id, (-position));

DROP FUNCTION add_search_keys, replace_search_keys CASCADE;
DROP TABLE hunter_search, deleted_hunters;

TRUNCATE summed_periods, period_totals;
ALTER TABLE summed_periods DROP id, DROP ordered_by, ADD PRIMARY KEY (guild_id, starts_at, ends_at);
DROP SEQUENCE summed_period_ids;
ALTER TABLE period_totals DROP period_id, DROP score, ADD starts_at timestamptz NOT NULL, ADD ends_at timestamptz NOT NULL,
    ADD PRIMARY KEY (hunter_id, guild_id, starts_at, ends_at);
CREATE INDEX period_by_earnings ON period_totals (guild_id, starts_at, ends_at, (-earned), hunter_id) WHERE earned >= 0;
CREATE INDEX period_by_quests ON period_totals (guild_id, starts_at, ends_at, (-quests_completed), hunter_id)
    WHERE quests_completed >= 0;
CREATE INDEX period_by_renown ON period_totals (guild_id, starts_at, ends_at, (-renown), hunter_id) WHERE renown >= 0;
