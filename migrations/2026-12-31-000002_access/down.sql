DROP TABLE quota_usage;

ALTER TABLE item_history DISABLE TRIGGER append_only;
UPDATE item_history SET memo = memos.memo FROM memos WHERE memos.id = memo_id AND memos.guild_id = item_history.guild_id;
ALTER TABLE item_history ENABLE TRIGGER append_only;
ALTER TABLE item_history DROP memo_id;
DROP TABLE memos;

DROP INDEX officers;
ALTER TABLE users DROP password_from_officer;
DELETE FROM idempotency_records WHERE user_id = 0;
ALTER TABLE ledger DROP via_name;
