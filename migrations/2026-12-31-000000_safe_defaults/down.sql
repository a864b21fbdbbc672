DROP TABLE former_keys;

DROP FUNCTION current_epoch;
DROP TABLE epoch;

DROP TABLE quota_usage;

ALTER TABLE item_history DISABLE TRIGGER append_only;
UPDATE item_history SET memo = memos.memo FROM memos WHERE memos.id = memo_id AND memos.guild_id = item_history.guild_id;
ALTER TABLE item_history ENABLE TRIGGER append_only;
ALTER TABLE item_history DROP memo_id;
DROP TABLE memos;

DROP TABLE officer_credentials;
DROP INDEX officers;
ALTER TABLE users DROP password_from_officer;
DELETE FROM idempotency_records WHERE user_id = 0;
ALTER TABLE ledger DROP via_name;

DROP INDEX offers_of_guild, completions, completions_by_hunter;
ALTER TABLE guilds DROP past_time_zones;
DROP FUNCTION tasks_are_full;
CREATE OR REPLACE VIEW gains AS
SELECT guild_id, hunter_id, completed_at AS at, share AS coppers, renown, 1 AS quests, transaction_id FROM quest_hunters
UNION ALL
SELECT guild_id, hunter_id, created_at, coppers, renown, 0, transaction_id FROM earned_awards;
CREATE INDEX completions ON quest_hunters ((guild_id + 0), completed_at);
ALTER TABLE quest_hunters DROP submitted_at;
ALTER TABLE quests DROP submitted_at;
