UPDATE guilds
SET edition = :edition, edition_transaction = pg_current_xact_id()::text::bigint,
    rank_keys = ARRAY(SELECT DISTINCT unnest(rank_keys || :keys) ORDER BY 1)
WHERE id = :guild
