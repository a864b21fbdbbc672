//! Leaderboards. Each is a query named `scores`, on which the same three are run. They leave out the retired.

use super::{
    Db, Result,
    hunter::HunterRow,
    page::{Key, Page, Window},
    statement::{columns, one, rows},
};
use crate::rules::{
    ids::{GuildId, UserId},
    money::Coppers,
    rulebook::Rules,
    standing::{Contest, LeaderboardOrder, Standing},
};

/// The query, after the contest's `scores`.
fn on_scores(contest: Contest, query: &str) -> String {
    let scores = match (contest.span, contest.by) {
        (Some(_), LeaderboardOrder::Quests) => include_str!("standing/by_quests_in_period.sql"),
        (Some(_), LeaderboardOrder::Renown) => include_str!("standing/by_renown_in_period.sql"),
        (Some(_), _) => include_str!("standing/by_earnings_in_period.sql"),
        (None, LeaderboardOrder::Earnings) => include_str!("standing/by_earnings.sql"),
        (None, LeaderboardOrder::Quests) => include_str!("standing/by_quests.sql"),
        (None, LeaderboardOrder::Renown) => include_str!("standing/by_renown.sql"),
        (None, LeaderboardOrder::Money) => include_str!("standing/by_money.sql"),
    };
    format!("WITH scores AS NOT MATERIALIZED (\n{scores})\n{query}")
}

pub fn page(db: &mut Db, guild: GuildId, rules: &Rules, contest: Contest, window: Window) -> Result<Page<Standing>> {
    let (from, until) = contest.span.unzip();
    let found: Vec<(HunterRow, i64, Coppers, i64, i64)> = rows(
        db,
        &on_scores(contest, include_str!("standing/page.sql")),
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
    let lines = found.into_iter().map(|(hunter, score, earned, quests_completed, renown)| Standing {
        hunter: hunter.under(rules),
        score,
        earned,
        quests_completed,
        renown,
    });
    Ok(window.page(lines.collect(), |line| Key { score: line.score, id: line.hunter.id.0 }))
}

/// How many have a higher score than this line, and how many are listed before it.
pub fn count_ahead(db: &mut Db, guild: GuildId, contest: Contest, line: &Standing) -> Result<(i64, i64)> {
    let (from, until) = contest.span.unzip();
    one(
        db,
        &on_scores(contest, include_str!("standing/ahead.sql")),
        &[("guild", &guild), ("from", &from), ("until", &until), ("score", &line.score), ("hunter", &line.hunter.id)],
    )
}

/// The window that has the hunter in its middle, if they are listed.
pub fn around(db: &mut Db, guild: GuildId, contest: Contest, hunter: UserId, limit: u16) -> Result<Option<Window>> {
    let ((from, until), above) = (contest.span.unzip(), limit / 2);
    let upwards: Vec<(i64, i64)> = rows(
        db,
        &on_scores(contest, include_str!("standing/upwards.sql")),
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
