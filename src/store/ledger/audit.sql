-- Checks the books against the ledger. One statement, so one snapshot.
WITH entries AS (
    SELECT *, CASE WHEN target = 'hunter' THEN amount ELSE -amount END AS change
    FROM ledger WHERE guild_id = :guild AND hunter_id IS NOT NULL
), hunters AS (
    SELECT hunter_id, coalesce(purse.balance, 0) AS balance, coalesce(entered.total, 0) AS total, purse.earned,
        coalesce(entered.rewards, 0) AS rewards, purse.quests_completed, coalesce(went.quests, 0) AS quests
    FROM (SELECT * FROM purses WHERE guild_id = :guild) purse
    FULL JOIN (
        SELECT hunter_id, sum(change) AS total, sum(amount) FILTER (WHERE kind = 'reward') AS rewards
        FROM entries GROUP BY hunter_id
    ) entered USING (hunter_id)
    LEFT JOIN (
        SELECT hunter_id, count(*) AS quests FROM quest_hunters WHERE guild_id = :guild GROUP BY hunter_id
    ) went USING (hunter_id)
), treasury AS (
    SELECT (SELECT sum(balance) FROM treasury_stripes WHERE guild_id = :guild) AS balance,
        coalesce(sum(CASE WHEN target = 'treasury' THEN amount ELSE -amount END), 0) AS total
    FROM ledger WHERE guild_id = :guild AND 'treasury' IN (source, target)
), payouts AS (
    SELECT quest_id, sum(amount) AS total, count(*) FILTER (WHERE kind = 'reward') AS shares,
        min(amount) FILTER (WHERE kind = 'reward') = max(amount) FILTER (WHERE kind = 'reward') AS equal,
        coalesce(sum(amount) FILTER (WHERE kind = 'remainder'), 0) AS remainder
    FROM ledger WHERE guild_id = :guild AND kind IN ('reward', 'remainder') GROUP BY quest_id
), teams AS (
    SELECT quest_id, count(*) AS hunters FROM quest_hunters WHERE guild_id = :guild GROUP BY quest_id
)
SELECT 'balance_mismatch', format('Hunter %s holds %s %s, but their entries add up to %s.', hunter_id, balance, :coins, total)
FROM hunters WHERE balance <> total
UNION ALL
SELECT 'treasury_mismatch', format('The treasury holds %s %s, but its entries add up to %s.', balance, :coins, total)
FROM treasury WHERE balance IS DISTINCT FROM total
UNION ALL
SELECT 'payout_mismatch', format('Quest %s is %s with a reward of %s %s, but paid %s.',
    quests.id, state, reward, :coins, coalesce(total, 0))
FROM quests LEFT JOIN payouts ON quest_id = quests.id
WHERE guild_id = :guild AND coalesce(total, 0) <> CASE WHEN state = 'completed' THEN reward ELSE 0 END
UNION ALL
SELECT 'unequal_shares', format('Quest %s was not paid in equal shares.', quest_id)
FROM payouts LEFT JOIN teams USING (quest_id)
WHERE NOT equal OR remainder >= coalesce(teams.hunters, 0) OR shares NOT IN (0, teams.hunters)
UNION ALL
SELECT 'standing_mismatch', format('Hunter %s is credited with %s %s from %s quests, but was paid %s from %s.',
    hunter_id, earned, :coins, quests_completed, rewards, quests)
FROM hunters WHERE earned <> rewards OR quests_completed <> quests
UNION ALL
SELECT 'entry_mismatch', format('Entry %s shows a balance of %s %s, but should show %s.', id, hunter_balance, :coins, expected)
FROM (
    SELECT id, hunter_balance,
        change + lag(hunter_balance, 1, 0::bigint) OVER (PARTITION BY hunter_id ORDER BY id) AS expected
    FROM entries
) running WHERE hunter_balance IS DISTINCT FROM expected
LIMIT 1000
