//! Reading the leaderboard.

use crate::{
    domain::{
        auth::permission::Permission,
        economy::{
            leaderboard::{Contest, LeaderboardOrder, Standing, positions},
            money::Coppers,
        },
        people::hunter::Named,
    },
    service::{
        Db, Page, Result, Window,
        auth::access::{Caller, resolve},
        people::hunter::Card,
    },
    store,
};

pub struct Line {
    pub position: i64,
    pub hunter: Card,
    pub earned: Coppers,
    pub quests_completed: i64,
    pub renown: i64,
    /// Only in the order of money.
    pub money: Option<Coppers>,
}

/// `around` chooses the first page, and a cursor any later one.
pub fn leaderboard(
    db: &mut Db,
    caller: &Caller,
    contest: Contest,
    around: Option<&Named>,
    mut window: Window,
) -> Result<Page<Line>> {
    let by_money = contest.by == LeaderboardOrder::Money;
    if by_money && !caller.has(Permission::Read) {
        return Err(caller.lacks(Permission::Read, "see who has most money"));
    }
    if let Some(span) = contest.span {
        store::economy::period_totals::catch_up(db, caller.guild, span)?;
    }
    if let Some(named) = around.filter(|_| window.after.is_none()) {
        let hunter = resolve(db, caller, named)?;
        match store::economy::leaderboard::around(db, caller.guild, contest, hunter, window.limit)? {
            Some(theirs) => window = theirs,
            None => return Ok(Page { items: Vec::new(), next: None }),
        }
    }
    let Page { items, next } = store::economy::leaderboard::page(db, caller.guild, caller.rules(), contest, window)?;
    let (ahead, before) = match items.first().filter(|_| window.after.is_some()) {
        Some(first) => store::economy::leaderboard::count_ahead(db, caller.guild, contest, first)?,
        None => (0, 0),
    };
    let positions = positions(&Vec::from_iter(items.iter().map(|line| line.score)), ahead, before);
    let line = |(Standing { hunter, score, earned, quests_completed, renown }, position)| {
        let money = by_money.then_some(Coppers(score));
        Line { position, hunter: Card::of(hunter, caller), earned, quests_completed, renown, money }
    };
    Ok(Page { items: items.into_iter().zip(positions).map(line).collect(), next })
}
