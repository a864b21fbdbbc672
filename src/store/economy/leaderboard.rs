//! Leaderboards. Each is a CTE named `scores`, which three queries share. Retired, suspended, pending and deleted
//! hunters are left out.

use diesel::query_dsl::methods::LoadQuery;

use super::period_totals;
use crate::{
    domain::{
        economy::{
            leaderboard::{Leaderboard, LeaderboardOrder, Score},
            money::Coppers,
        },
        guild::rulebook::Rules,
        types::{
            ids::{GuildId, UserId},
            value::MAX_SAFE_INTEGER,
        },
    },
    store::{
        Db, Result,
        db::{
            page::{Key, Page, Window},
            statement::{Params, Statement, columns, rows},
        },
        people::hunter::HunterRow,
    },
};

const PERIOD: &str = "
    SELECT id FROM summed_periods WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND ordered_by = :by";

const IN_PERIOD: &str = "
    SELECT hunter_id, score, earned, quests_completed, renown AS gained_renown FROM period_totals
    WHERE period_id + 0 = (TABLE period) AND greatest(earned, quests_completed, renown) > 0";

/// The ">= 0" selects the partial index. A null renown stands for the hunter's own.
const BY_EARNINGS: &str = "
    SELECT hunter_id, earned AS score, earned, quests_completed, NULL::bigint AS gained_renown
    FROM purses WHERE guild_id = :guild AND earned >= 0";

const BY_QUESTS: &str = "
    SELECT hunter_id, quests_completed AS score, earned, quests_completed, NULL::bigint AS gained_renown
    FROM purses WHERE guild_id = :guild AND quests_completed >= 0";

const BY_RENOWN: &str = "
    SELECT id AS hunter_id, renown AS score,
        (SELECT earned FROM purses WHERE guild_id = :guild AND hunter_id = id) AS earned,
        (SELECT quests_completed FROM purses WHERE guild_id = :guild AND hunter_id = id) AS quests_completed,
        renown AS gained_renown
    FROM users WHERE guild_id + 0 = :guild AND renown >= 0 AND power IS NOT NULL";

const BY_MONEY: &str = "
    SELECT hunter_id, balance AS score, earned, quests_completed, NULL::bigint AS gained_renown
    FROM purses WHERE guild_id = :guild AND balance >= 0";

/// No index has a counter's order, since each report would have to write it. So these two sort all who have a total.
const BY_COUNTER: &str = "
    SELECT hunter_id, total AS score,
        (SELECT earned FROM purses WHERE guild_id = :guild AND hunter_id = tallies.hunter_id) AS earned,
        (SELECT quests_completed FROM purses WHERE guild_id = :guild AND hunter_id = tallies.hunter_id) AS quests_completed,
        NULL::bigint AS gained_renown
    FROM tallies WHERE guild_id + 0 = :guild AND key = :key AND total > 0";

const BY_COUNTER_IN_PERIOD: &str = "
    SELECT counted.hunter_id, counted.score, coalesce(earned, 0) AS earned, coalesce(quests_completed, 0) AS quests_completed,
        coalesce(renown, 0) AS gained_renown
    FROM (
        SELECT hunter_id, least(sum(total), :most)::bigint AS score FROM (
            SELECT hunter_id, total FROM tally_days WHERE guild_id + 0 = :guild AND key = :key AND day >= :first AND day < :next
            UNION ALL
            SELECT hunter_id, day_total FROM tallies WHERE guild_id + 0 = :guild AND key = :key AND day >= :first AND day < :next
        ) days
        GROUP BY hunter_id HAVING sum(total) > 0
    ) counted
    LEFT JOIN LATERAL (
        SELECT * FROM period_totals WHERE period_id = (TABLE period) AND hunter_id = counted.hunter_id AND guild_id = :guild OFFSET 0
    ) gained ON true";

const OWN_SCORE: &str = "SELECT score FROM scores WHERE hunter_id = :hunter";

/// Not from `scores`, which can use only the index of their order.
const OWN_SCORE_IN_PERIOD: &str = "
    SELECT score FROM period_totals WHERE period_id = (TABLE period) AND hunter_id = :hunter AND guild_id = :guild";

/// Runs a query on the leaderboard's `scores`.
fn rows_of<Row>(db: &mut Db, guild: GuildId, board: Leaderboard, query: &str, params: Params) -> Result<Vec<Row>>
where
    for<'a> Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    let (from, until) = board.span.unzip();
    let (key, days) = board.counter.unzip();
    let (first, next) = days.flatten().unzip();
    let of_scores: Params = &[
        ("guild", &guild),
        ("from", &from),
        ("until", &until),
        ("by", &period_totals::order_for(board.by)),
        ("key", &key),
        ("first", &first),
        ("next", &next),
        ("most", &MAX_SAFE_INTEGER),
    ];
    rows(db, &on_scores(board, query), &[of_scores, params].concat())
}

/// Prefixes the query with the leaderboard's `scores` CTE.
fn on_scores(board: Leaderboard, query: &str) -> String {
    let scores = match (board.span, board.by) {
        (Some(_), LeaderboardOrder::Counter) => BY_COUNTER_IN_PERIOD,
        (None, LeaderboardOrder::Counter) => BY_COUNTER,
        (Some(_), _) => IN_PERIOD,
        (None, LeaderboardOrder::Earnings) => BY_EARNINGS,
        (None, LeaderboardOrder::Quests) => BY_QUESTS,
        (None, LeaderboardOrder::Renown) => BY_RENOWN,
        (None, LeaderboardOrder::Money) => BY_MONEY,
    };
    let period = if board.span.is_some() { format!("period AS NOT MATERIALIZED ({PERIOD}),") } else { String::new() };
    format!("WITH {period} scores AS NOT MATERIALIZED (\n{scores})\n{query}")
}

const PAGE: &str = "
    SELECT :hunter_columns, score, earned, quests_completed, coalesce(gained_renown, users.renown)
    FROM (
        SELECT * FROM scores
        WHERE (-score, hunter_id) > (-:below, :after)
            AND NOT (SELECT retired OR suspended OR pending FROM users WHERE guild_id = :guild AND id = hunter_id)
        ORDER BY -score, hunter_id LIMIT :rows
    ) best, LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = hunter_id OFFSET 0) users
    ORDER BY -score, hunter_id";

pub fn page(db: &mut Db, guild: GuildId, rules: &Rules, board: Leaderboard, window: Window) -> Result<Page<Score>> {
    let found: Vec<(HunterRow, i64, Coppers, i64, i64)> = rows_of(
        db,
        guild,
        board,
        PAGE,
        &[
            ("hunter_columns", &columns::<HunterRow>()),
            ("below", &window.below_score()),
            ("after", &window.after_id()),
            ("rows", &window.rows()),
        ],
    )?;
    let lines = found.into_iter().map(|(hunter, score, earned, quests_completed, renown)| Score {
        hunter: hunter.with_rules(rules),
        score,
        earned,
        quests_completed,
        renown,
    });
    Ok(window.page(lines.collect(), |line| Key { score: line.score, id: line.hunter.id.0 }))
}

const AHEAD: &str = "
    SELECT count(*) FILTER (WHERE score > :score), count(*) FROM scores
    WHERE (-score, hunter_id) < (-:score, :hunter)
        AND hunter_id NOT IN (
            SELECT id FROM users WHERE guild_id = :guild AND (retired OR suspended OR pending)
            UNION ALL
            SELECT hunter_id FROM deleted_hunters WHERE guild_id = :guild
        )";

/// Counts the hunters with a higher score than this row, and those listed before it.
pub fn count_ahead(db: &mut Db, guild: GuildId, board: Leaderboard, line: &Score) -> Result<(i64, i64)> {
    let mut found = rows_of(db, guild, board, AHEAD, &[("score", &line.score), ("hunter", &line.hunter.id)])?;
    Ok(found.pop().unwrap_or_default())
}

/// The hunter's own row, and then those above it. It follows a further CTE, `own`, which has their score.
const UPWARDS: &str = "
    SELECT score, hunter_id FROM scores
    WHERE (-score, hunter_id) <= ((SELECT -score FROM own), :hunter)
        AND NOT (SELECT retired OR suspended OR pending FROM users WHERE guild_id = :guild AND id = hunter_id)
    ORDER BY -score DESC, hunter_id DESC LIMIT :rows";

/// The window that has the hunter in its middle, if they are listed.
pub fn around(db: &mut Db, guild: GuildId, board: Leaderboard, hunter: UserId, limit: u16) -> Result<Option<Window>> {
    let above = limit / 2;
    let own = if board.span.is_some() && board.counter.is_none() { OWN_SCORE_IN_PERIOD } else { OWN_SCORE };
    let query = format!(", own AS ({own}) {UPWARDS}");
    let upwards: Vec<(i64, i64)> =
        rows_of(db, guild, board, &query, &[("hunter", &hunter), ("rows", &(i64::from(above) + 2))])?;
    let after = upwards.get(usize::from(above) + 1).map(|&(score, id)| Key { score, id });
    Ok(upwards.first().filter(|(_, id)| *id == hunter.0).map(|_| Window { limit, after }))
}
