//! Leaderboards. Each is a CTE named `scores`, which three queries share. Retired, suspended and pending hunters are
//! left out.

use crate::{
    domain::{
        economy::{
            leaderboard::{Leaderboard, LeaderboardOrder, Score},
            money::Coppers,
        },
        guild::rulebook::Rules,
        types::ids::{GuildId, UserId},
    },
    store::{
        Db, Result,
        db::{
            page::{Key, Page, Window},
            statement::{columns, one, rows},
        },
        people::hunter::HunterRow,
    },
};

const BY_QUESTS_IN_PERIOD: &str = "
    SELECT hunter_id, quests_completed AS score, earned, quests_completed, renown AS gained_renown FROM period_totals
    WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND quests_completed >= 0
        AND greatest(earned, quests_completed, renown) > 0";

const BY_RENOWN_IN_PERIOD: &str = "
    SELECT hunter_id, renown AS score, earned, quests_completed, renown AS gained_renown FROM period_totals
    WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND renown >= 0
        AND greatest(earned, quests_completed, renown) > 0";

const BY_EARNINGS_IN_PERIOD: &str = "
    SELECT hunter_id, earned AS score, earned, quests_completed, renown AS gained_renown FROM period_totals
    WHERE guild_id = :guild AND starts_at = :from AND ends_at = :until AND earned >= 0
        AND greatest(earned, quests_completed, renown) > 0";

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

/// Prefixes the query with the leaderboard's `scores` CTE.
fn on_scores(board: Leaderboard, query: &str) -> String {
    let scores = match (board.span, board.by) {
        (Some(_), LeaderboardOrder::Quests) => BY_QUESTS_IN_PERIOD,
        (Some(_), LeaderboardOrder::Renown) => BY_RENOWN_IN_PERIOD,
        (Some(_), _) => BY_EARNINGS_IN_PERIOD,
        (None, LeaderboardOrder::Earnings) => BY_EARNINGS,
        (None, LeaderboardOrder::Quests) => BY_QUESTS,
        (None, LeaderboardOrder::Renown) => BY_RENOWN,
        (None, LeaderboardOrder::Money) => BY_MONEY,
    };
    format!("WITH scores AS NOT MATERIALIZED (\n{scores})\n{query}")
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
    let (from, until) = board.span.unzip();
    let found: Vec<(HunterRow, i64, Coppers, i64, i64)> = rows(
        db,
        &on_scores(board, PAGE),
        &[
            ("hunter_columns", &columns::<HunterRow>()),
            ("guild", &guild),
            ("from", &from),
            ("until", &until),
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
        AND hunter_id NOT IN (SELECT id FROM users WHERE guild_id = :guild AND (retired OR suspended OR pending))";

/// Counts the hunters with a higher score than this row, and those listed before it.
pub fn count_ahead(db: &mut Db, guild: GuildId, board: Leaderboard, line: &Score) -> Result<(i64, i64)> {
    let (from, until) = board.span.unzip();
    one(
        db,
        &on_scores(board, AHEAD),
        &[("guild", &guild), ("from", &from), ("until", &until), ("score", &line.score), ("hunter", &line.hunter.id)],
    )
}

/// The hunter's own row, and then those above it.
const UPWARDS: &str = "
    SELECT score, hunter_id FROM scores
    WHERE (-score, hunter_id) <= ((SELECT -score FROM scores WHERE hunter_id = :hunter), :hunter)
        AND NOT (SELECT retired OR suspended OR pending FROM users WHERE guild_id = :guild AND id = hunter_id)
    ORDER BY -score DESC, hunter_id DESC LIMIT :rows";

/// The window that has the hunter in its middle, if they are listed.
pub fn around(db: &mut Db, guild: GuildId, board: Leaderboard, hunter: UserId, limit: u16) -> Result<Option<Window>> {
    let (from, until) = board.span.unzip();
    let above = limit / 2;
    let upwards: Vec<(i64, i64)> = rows(
        db,
        &on_scores(board, UPWARDS),
        &[
            ("guild", &guild),
            ("from", &from),
            ("until", &until),
            ("hunter", &hunter),
            ("rows", &(i64::from(above) + 2)),
        ],
    )?;
    let after = upwards.get(usize::from(above) + 1).map(|&(score, id)| Key { score, id });
    Ok(upwards.first().filter(|(_, id)| *id == hunter.0).map(|_| Window { limit, after }))
}
