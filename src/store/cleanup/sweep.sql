-- Deletes a batch from each table, and leaves alone what a request is using.
WITH ended_sign_ins AS (
    DELETE FROM sign_ins WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM sign_ins WHERE expires_at < now() LIMIT 5000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), old_tokens AS (
    DELETE FROM refresh_tokens WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM refresh_tokens WHERE expires_at < now() LIMIT 5000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), old_answers AS (
    DELETE FROM idempotency_records WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM idempotency_records WHERE created_at < now() - interval '24 hours'
        LIMIT 5000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), old_failures AS (
    DELETE FROM login_failures WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM login_failures WHERE failed_at < now() - interval '1 minute'
        LIMIT 5000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), old_invitations AS (
    DELETE FROM invitations WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM invitations WHERE expires_at < now() LIMIT 5000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), old_offers AS (
    DELETE FROM offers WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM offers WHERE expires_at < now() LIMIT 5000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), old_usage AS (
    DELETE FROM quota_usage WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM quota_usage WHERE resets_at < now() LIMIT 5000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), old_discord_codes AS (
    DELETE FROM discord_codes WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM discord_codes WHERE expires_at < now() LIMIT 5000 FOR UPDATE SKIP LOCKED))
), lost_discord_roles AS (
    -- An erased hunter's Discord id must not wait here for a bot that cannot take their role back.
    DELETE FROM discord_roles WHERE ctid = ANY (ARRAY(
        SELECT given.ctid FROM discord_bots bot JOIN discord_roles given USING (guild_id)
        WHERE (token IS NULL OR roles_problem IS NOT NULL OR failures > 5)
            AND NOT EXISTS (
                SELECT FROM hunter_external_ids WHERE external_id = 'discord:' || given.account_id AND guild_id = bot.guild_id)
        LIMIT 5000 FOR UPDATE OF given SKIP LOCKED))
), old_revocations AS (
    -- Twice the life of an access token, for servers whose clocks differ.
    DELETE FROM revocations WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM revocations WHERE revoked_at < now() - interval '30 minutes'
        LIMIT 5000 FOR UPDATE SKIP LOCKED))
    RETURNING 1
)
SELECT count(*) FROM (
    TABLE ended_sign_ins UNION ALL TABLE old_tokens UNION ALL TABLE old_answers UNION ALL TABLE old_usage
    UNION ALL TABLE old_failures UNION ALL TABLE old_invitations UNION ALL TABLE old_offers UNION ALL TABLE old_revocations
) deleted
