-- A dump adds its foreign keys last, by table name, after it has loaded the rows and set the sequences.
SELECT EXISTS (SELECT FROM settings) AND count(DISTINCT conrelid) = 3
FROM pg_constraint
WHERE contype = 'f' AND conrelid IN ('refresh_tokens'::regclass, 'sign_ins'::regclass, 'webhooks'::regclass)
