DROP TABLE idempotency_records, login_failures, revocations, refresh_tokens, sign_ins, api_keys, events, event_outbox,
    shop_items, gear, heroes, ledger, quests, treasury_stripes, purses, users, parties, guilds, settings;
DROP FUNCTION revoke_credential, refuse_ledger_edit;
DROP SEQUENCE credential_ids, hero_versions;
