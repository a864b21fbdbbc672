-- Sums the period for every hunter with a gain in it. If it was summed before, only for those with a gain since that
-- snapshot.
WITH previous AS MATERIALIZED (
    SELECT snapshot FROM summed_periods WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until
), gained AS MATERIALIZED (
    -- Kept apart from the DISTINCT, for which a newer PostgreSQL would scan a whole index in hunter order.
    SELECT hunter_id FROM gains
    WHERE guild_id + 0 = :guild AND at >= :from AND at < :until AND NOT EXISTS (TABLE previous)
    UNION ALL
    SELECT hunter_id FROM gains
    -- Written so that the planner cannot use an index on the time, not even a partial one.
    WHERE -guild_id = -:guild AND coalesce(at <@ tstzrange(:from, :until), false)
        AND transaction_id >= pg_snapshot_xmin((TABLE previous)) AND transaction_id < pg_snapshot_xmax(pg_current_snapshot())
        AND NOT pg_visible_in_snapshot(transaction_id, (TABLE previous))
), gainers AS (
    SELECT DISTINCT hunter_id FROM gained
), totals_written AS (
    INSERT INTO period_totals (guild_id, starts_at, ends_at, hunter_id, earned, quests_completed, renown)
    SELECT :guild, :from, :until, gainers.hunter_id, totals.* FROM gainers, LATERAL (
        -- A total never goes below 0 and carries no debt: it is the sum, minus the lowest negative running total.
        SELECT sum(coppers) - least(min(coppers_so_far), 0), sum(quests), sum(renown) - least(min(renown_so_far), 0)
        FROM (
            SELECT coppers, renown, quests, sum(coppers) OVER so_far AS coppers_so_far, sum(renown) OVER so_far AS renown_so_far
            FROM gains WHERE hunter_id + 0 = gainers.hunter_id AND guild_id = :guild AND at >= :from AND at < :until
            -- An expression, so that the planner does not read all of a hunter's quests for the sake of their order.
            WINDOW so_far AS (ORDER BY ordered_at + interval '0')
        ) running
    ) totals
    WHERE (SELECT true FROM purses WHERE guild_id = :guild AND hunter_id = gainers.hunter_id)
    ON CONFLICT (hunter_id, guild_id, starts_at, ends_at) DO UPDATE
    SET earned = excluded.earned, quests_completed = excluded.quests_completed, renown = excluded.renown
)
INSERT INTO summed_periods (guild_id, starts_at, ends_at) VALUES (:guild, :from, :until)
ON CONFLICT (guild_id, starts_at, ends_at) DO UPDATE SET snapshot = DEFAULT, summed_at = DEFAULT
