-- Checks the books against the ledger. One statement, so one snapshot.
WITH entries AS (
        SELECT id, kind, amount, hunter_id, hunter_balance, CASE WHEN source = 'hunter' THEN -amount ELSE amount END AS change
    FROM ledger WHERE guild_id = :guild AND hunter_id IS NOT NULL
    UNION ALL
    SELECT id, kind, amount, payee_id, payee_balance, amount FROM ledger WHERE guild_id = :guild AND payee_id IS NOT NULL
), names AS (
    SELECT id AS hunter_id, format('%s (hunter %s)', name, id) AS who FROM users WHERE guild_id = :guild
), hunters AS (
    SELECT coalesce(who, 'Deleted hunter ' || hunter_id) AS who, coalesce(purse.balance, 0) AS balance,
        coalesce(entered.total, 0) AS total, purse.earned, purse.quests_completed, coalesce(completions.quests, 0) AS quests,
        coalesce(entered.rewards, 0) + coalesce(awarded.counted, 0) AS rewards
    FROM (SELECT * FROM purses WHERE guild_id = :guild) purse
    FULL JOIN (
        SELECT hunter_id, sum(change) AS total, sum(amount) FILTER (WHERE kind = 'reward') AS rewards
        FROM entries GROUP BY hunter_id
    ) entered USING (hunter_id)
    LEFT JOIN (
        SELECT hunter_id, count(*) AS quests FROM quest_hunters WHERE guild_id = :guild GROUP BY hunter_id
    ) completions USING (hunter_id)
    LEFT JOIN (
        SELECT hunter_id, sum(counted) AS counted FROM earned_awards WHERE guild_id + 0 = :guild GROUP BY hunter_id
    ) awarded USING (hunter_id)
    LEFT JOIN names USING (hunter_id)
), bags AS (
    SELECT coalesce(who, 'Deleted hunter ' || hunter_id) AS who, coalesce(items.name, 'item ' || item_id) AS item,
        coalesce(held.quantity, 0) AS quantity, coalesce(moved.total, 0) AS total
    FROM (SELECT * FROM holdings WHERE guild_id = :guild) held
    FULL JOIN (
        SELECT hunter_id, item_id, sum(quantity) AS total FROM item_history WHERE guild_id = :guild GROUP BY 1, 2
    ) moved USING (hunter_id, item_id)
    LEFT JOIN names USING (hunter_id)
    LEFT JOIN items ON items.guild_id = :guild AND items.id = item_id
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
    SELECT quest_id, count(*) AS hunters, min(share) AS least_share, max(share) AS most_share
    FROM quest_hunters WHERE guild_id = :guild GROUP BY quest_id
), amended AS (
    SELECT quest_id, sum(reward_change) AS reward_change, sum(reward_change + awards_change + forgiven_change) AS due
    FROM amendments WHERE guild_id = :guild GROUP BY quest_id
), corrections AS (
    SELECT quest_id, sum(CASE WHEN source = 'world' THEN amount ELSE -amount END) AS moved
    FROM ledger WHERE guild_id = :guild AND kind = 'correction' AND quest_id IS NOT NULL GROUP BY quest_id
)
SELECT 'balance_mismatch', format('%s holds %s %s, but their entries add up to %s.', who, balance, :coins, total)
FROM hunters WHERE balance <> total
UNION ALL
SELECT 'item_mismatch', format('%s holds %s of %s, but their history adds up to %s.', who, quantity, item, total)
FROM bags WHERE quantity <> total
UNION ALL
SELECT 'treasury_mismatch', format('The treasury holds %s %s, but its entries add up to %s.', balance, :coins, total)
FROM treasury WHERE balance IS DISTINCT FROM total
UNION ALL
SELECT 'payout_mismatch', format('Quest %s is %s with a reward of %s %s, but paid %s.',
    quests.id, state, reward, :coins, coalesce(total, 0) + coalesce(reward_change, 0))
FROM quests LEFT JOIN payouts ON payouts.quest_id = quests.id LEFT JOIN amended ON amended.quest_id = quests.id
WHERE guild_id = :guild AND coalesce(total, 0) + coalesce(reward_change, 0) <> CASE WHEN state = 'completed' THEN reward ELSE 0 END
UNION ALL
SELECT 'correction_mismatch', format('Quest %s was amended by %s %s, but its corrections moved %s.',
    quest_id, coalesce(due, 0), :coins, coalesce(moved, 0))
FROM amended FULL JOIN corrections USING (quest_id) WHERE coalesce(due, 0) <> coalesce(moved, 0)
UNION ALL
SELECT 'unequal_shares', format('Quest %s was not paid in equal shares.', quest_id)
FROM payouts FULL JOIN amended USING (quest_id) LEFT JOIN teams USING (quest_id)
WHERE NOT equal OR CASE WHEN amended.quest_id IS NULL
    THEN remainder >= coalesce(teams.hunters, 0) OR shares NOT IN (0, teams.hunters)
    ELSE (least_share = most_share AND least_share = div(coalesce(total, 0) + reward_change, teams.hunters)) IS NOT TRUE END
UNION ALL
SELECT 'standing_mismatch', format('%s is credited with %s %s from %s quests, but was paid %s from %s.',
    who, earned, :coins, quests_completed, rewards, quests)
FROM hunters WHERE earned <> rewards OR quests_completed <> quests
UNION ALL
SELECT 'limit_exceeded', format('%s bought %s from listing %s, whose limit was %s.', who, bought, listing_id, limit_count)
FROM purchases purchase JOIN names USING (hunter_id), LATERAL (
    SELECT sum(quantity) AS bought FROM purchases
    WHERE hunter_id = purchase.hunter_id AND guild_id = :guild AND listing_id = purchase.listing_id
        AND created_at BETWEEN purchase.counted_from AND purchase.created_at
) counted
WHERE purchase.guild_id = :guild AND limit_count IS NOT NULL AND bought > limit_count
UNION ALL
SELECT 'sale_mismatch', format('%s was due %s %s from the shop, but was paid %s.', who, coalesce(due, 0), :coins, coalesce(paid, 0))
FROM (SELECT hunter_id, sum(received) AS due FROM purchases WHERE guild_id = :guild GROUP BY hunter_id) bought
FULL JOIN (SELECT hunter_id, sum(amount) AS paid FROM entries WHERE kind = 'sale' GROUP BY hunter_id) sold USING (hunter_id)
JOIN names USING (hunter_id) WHERE coalesce(due, 0) <> coalesce(paid, 0)
UNION ALL
SELECT 'counter_mismatch', format('%s has a total of %s for "%s", but its days add up to %s.', who, total, key, day_total + coalesce(earlier, 0))
FROM (SELECT * FROM tallies WHERE guild_id + 0 = :guild) tally
LEFT JOIN (
    SELECT hunter_id, key, sum(total) AS earlier FROM tally_days WHERE guild_id + 0 = :guild GROUP BY 1, 2
) days USING (hunter_id, key)
JOIN names USING (hunter_id)
WHERE total <> day_total + coalesce(earlier, 0)
UNION ALL
-- Category 3 is automatic. Such a run counts as taken at its period's first report.
SELECT 'paid_twice', format('Automatic quest %s paid hunter %s %s times for one count.', run_of, taker_id, count(*))
FROM quests
WHERE guild_id = :guild AND category = 3 AND run_of IS NOT NULL AND repeat <> 'always' AND id NOT IN (SELECT quest_id FROM amended)
GROUP BY run_of, taker_id, repeat, CASE WHEN repeat <> 'once' THEN taken_at END HAVING count(*) > 1
UNION ALL
SELECT 'entry_mismatch', format('Entry %s shows a balance of %s %s, but should show %s.', id, hunter_balance, :coins, expected)
FROM (
    SELECT id, hunter_balance,
        change + lag(hunter_balance, 1, 0::bigint) OVER (PARTITION BY hunter_id ORDER BY id) AS expected
    FROM entries
) running WHERE hunter_balance IS DISTINCT FROM expected
LIMIT 1000
