-- Sums again, gain by gain, each hunter with a gain since the period's snapshot, and in a new period each with a loss.
WITH period AS MATERIALIZED (
    SELECT id, snapshot FROM summed_periods WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND ordered_by = :by
), gained AS MATERIALIZED (
    -- Kept apart from the DISTINCT, for which a newer PostgreSQL would scan a whole index in hunter order.
    SELECT hunter_id FROM earned_awards
    WHERE :is_new AND guild_id + 0 = :guild AND as_of >= :from AND as_of < :until AND least(coppers, renown) < 0
    UNION ALL
    SELECT hunter_id FROM gains
    -- Written so that the planner cannot use an index on the time, not even a partial one.
    WHERE -guild_id = -:guild AND coalesce(at <@ tstzrange(:from, :until), false)
        AND transaction_id >= pg_snapshot_xmin((SELECT snapshot FROM period))
        AND transaction_id < pg_snapshot_xmax(pg_current_snapshot())
        AND NOT pg_visible_in_snapshot(transaction_id, (SELECT snapshot FROM period))
), gainers AS (
    SELECT DISTINCT hunter_id FROM gained
), written AS (
    INSERT INTO period_totals (guild_id, period_id, hunter_id, score, earned, quests_completed, renown)
    SELECT :guild, (SELECT id FROM period), gainers.hunter_id,
        CASE :by WHEN 'quests' THEN quests WHEN 'renown' THEN renown ELSE earned END, earned, quests, renown
    FROM gainers, LATERAL (
        -- A total never goes below 0 and carries no debt: it is the sum, minus the lowest negative running total.
        SELECT sum(coppers) - least(min(coppers_so_far), 0) AS earned, sum(quests) AS quests,
            sum(renown) - least(min(renown_so_far), 0) AS renown
        FROM (
            SELECT coppers, renown, quests, sum(coppers) OVER so_far AS coppers_so_far, sum(renown) OVER so_far AS renown_so_far
            FROM gains WHERE hunter_id + 0 = gainers.hunter_id AND guild_id = :guild AND at >= :from AND at < :until
            -- An expression, so that the planner does not read all of a hunter's quests for the sake of their order.
            WINDOW so_far AS (ORDER BY ordered_at + interval '0')
        ) running
    ) totals
    ON CONFLICT (period_id, hunter_id, guild_id) DO UPDATE
    SET score = excluded.score, earned = excluded.earned, quests_completed = excluded.quests_completed, renown = excluded.renown
)
UPDATE summed_periods SET snapshot = DEFAULT, summed_at = DEFAULT
WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND ordered_by = :by
