DROP FUNCTION add_external_ids, replace_external_ids CASCADE;
DROP TABLE hunter_external_ids;
ALTER TABLE users DROP other_external_ids;
CREATE UNIQUE INDEX hunter_external_id_taken ON users (external_id, guild_id) WHERE external_id IS NOT NULL;

DROP TABLE purchases;
DELETE FROM shop_items WHERE amount IS NOT NULL OR price_items IS NOT NULL;
ALTER TABLE shop_items
    DROP CONSTRAINT one_ware,
    DROP amount, DROP loot, DROP rolls, DROP price_items, DROP item_ids, DROP limit_count, DROP limit_per,
    DROP external_id, DROP opens_at, DROP closes_at, DROP announce_at,
    ADD CONSTRAINT one_ware CHECK (num_nonnulls(potion_size, slot, item_id) = 1 AND num_nonnulls(slot, name, defense) IN (0, 3));
ALTER TABLE items DROP currency;
ALTER TABLE quests DROP opens_at, DROP closes_at, DROP announce_at;

ALTER TABLE awards DROP streak;
DROP INDEX runs_of_hunter;
DROP TABLE tally_days, tallies, counters;
