//! Checks the books against the ledger.

use super::{Db, Result, statement::rows, transaction};
use crate::rules::{ids::GuildId, ledger::Discrepancy};

/// One statement, so one snapshot. It stops at 1,000 problems.
const AUDIT: &str = "
    WITH entries AS (
        SELECT *, CASE WHEN target = 'hunter' THEN amount ELSE -amount END AS change
        FROM ledger WHERE guild_id = $1 AND hunter_id IS NOT NULL
    ), hunters AS (
        SELECT hunter_id, coalesce(p.balance, 0) AS balance, coalesce(e.total, 0) AS total, p.earned,
            coalesce(e.rewards, 0) AS rewards, p.quests_completed, coalesce(e.quests, 0) AS quests
        FROM (SELECT * FROM purses WHERE guild_id = $1) p FULL JOIN (
            SELECT hunter_id, sum(change) AS total, sum(amount) FILTER (WHERE kind = 'reward') AS rewards,
                count(*) FILTER (WHERE kind = 'reward') AS quests
            FROM entries GROUP BY hunter_id
        ) e USING (hunter_id)
    ), treasury AS (
        SELECT (SELECT sum(balance) FROM treasury_stripes WHERE guild_id = $1) AS balance,
            coalesce(sum(CASE WHEN target = 'treasury' THEN amount ELSE -amount END), 0) AS total
        FROM ledger WHERE guild_id = $1 AND 'treasury' IN (source, target)
    ), payouts AS (
        SELECT quest_id, sum(amount) AS total, count(*) FILTER (WHERE kind = 'reward') AS shares,
            min(amount) FILTER (WHERE kind = 'reward') = max(amount) FILTER (WHERE kind = 'reward') AS equal,
            coalesce(sum(amount) FILTER (WHERE kind = 'remainder'), 0) AS remainder
        FROM ledger WHERE guild_id = $1 AND kind IN ('reward', 'remainder') GROUP BY quest_id
    )
    SELECT 'balance_mismatch', format('Hunter %s holds %s coppers, but their entries add up to %s.',
        hunter_id, balance, total) FROM hunters WHERE balance <> total
    UNION ALL SELECT 'treasury_mismatch', format('The treasury holds %s coppers, but its entries add up to %s.',
        balance, total) FROM treasury WHERE balance IS DISTINCT FROM total
    UNION ALL SELECT 'payout_mismatch', format('Quest %s is %s with a reward of %s coppers, but paid %s.',
        q.id, q.state, q.reward, coalesce(p.total, 0))
        FROM quests q LEFT JOIN payouts p ON p.quest_id = q.id
        WHERE q.guild_id = $1 AND coalesce(p.total, 0) <> CASE WHEN q.state = 'completed' THEN q.reward ELSE 0 END
    UNION ALL SELECT 'unequal_shares', format('Quest %s was not paid in equal shares.', quest_id)
        FROM payouts WHERE equal IS NOT TRUE OR remainder >= shares
    UNION ALL SELECT 'standing_mismatch', format(
        'Hunter %s is credited with %s coppers from %s quests, but was paid %s from %s.',
        hunter_id, earned, quests_completed, rewards, quests)
        FROM hunters WHERE earned <> rewards OR quests_completed <> quests
    UNION ALL SELECT 'entry_mismatch', format('Entry %s shows a balance of %s coppers, but should show %s.',
        id, hunter_balance, expected)
        FROM (SELECT id, hunter_balance,
            change + lag(hunter_balance, 1, 0::bigint) OVER (PARTITION BY hunter_id ORDER BY id) AS expected FROM entries
        ) running WHERE hunter_balance IS DISTINCT FROM expected
    LIMIT 1000";

pub fn discrepancies(db: &mut Db, guild: GuildId) -> Result<Vec<Discrepancy>> {
    transaction::run(db, |db| {
        transaction::plan_for_bulk(db)?;
        let found: Vec<(String, String)> = rows(db, AUDIT, &[&guild])?;
        Ok(found.into_iter().map(|(code, detail)| Discrepancy { code, detail }).collect())
    })
}
