-- All that decides what a hunter may take. Then the guild's edition, the tiers of earlier ones that are on its board, and
-- whether any quest there has conditions.
SELECT hunter.id, hunter.version, hunter.name, hunter.power, hunter.external_id, hunter.retired, hunter.suspended, hunter.pending, hunter.player_id,
    -- A take would first end one that is overdue, which stays held only if it then waits for review.
    ARRAY(
        SELECT state FROM quests WHERE guild_id = :guild AND hunter_id = :hunter
            AND CASE WHEN state = 'taken' AND due_at < statement_timestamp()
                THEN needs_review AND tasks_are_full(options, tasks_done) ELSE true END
    ),
    parties.id, parties.version, parties.name, parties.external_id, members.*,
    (
        SELECT count(*) FROM quests WHERE :party_limit > 0 AND guild_id = :guild AND party_id = hunter.party_id
            AND CASE WHEN state = 'taken' AND due_at < statement_timestamp()
                THEN needs_review AND tasks_are_full(options, tasks_done) ELSE true END
    ),
    (SELECT edition FROM guilds WHERE id = :guild),
    ARRAY(
        SELECT DISTINCT tier FROM generate_series(:plain, :last_category) wanted, LATERAL (
            SELECT tier FROM quests
            WHERE guild_id + 0 = :guild AND state = 'available' AND category = wanted AND tier < :first_tier OFFSET 0
        ) earlier
    ),
    EXISTS (SELECT FROM quests WHERE guild_id = :guild AND state = 'available' AND category = :conditional)
FROM users hunter
LEFT JOIN LATERAL (SELECT * FROM parties WHERE guild_id = :guild AND id = hunter.party_id OFFSET 0) parties ON true,
LATERAL (
    SELECT array_agg(id) AS ids, array_agg(version) AS versions, array_agg(name) AS names, array_agg(power) AS powers,
        array_agg(external_id) AS external_ids
    FROM users WHERE guild_id = :guild AND party_id = hunter.party_id
) members
WHERE hunter.guild_id = :guild AND hunter.id = :hunter AND hunter.role = 'hunter'
