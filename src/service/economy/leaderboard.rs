//! Reading the leaderboard.

use crate::{
    domain::{
        auth::permission::Permission,
        economy::{
            leaderboard::{Leaderboard, LeaderboardOrder, Score, positions},
            money::Coppers,
        },
        people::hunter::HunterKey,
    },
    service::{
        Db, Page, Result, Window,
        auth::access::{Caller, resolve},
        people::hunter::PublicProfile,
    },
    store,
};

pub struct LeaderboardRow {
    pub position: i64,
    pub hunter: PublicProfile,
    pub earned: Coppers,
    pub quests_completed: i64,
    pub renown: i64,
    /// Set only when the leaderboard is ordered by money.
    pub money: Option<Coppers>,
    /// Set only when it is ordered by a counter.
    pub total: Option<i64>,
}

/// `around` chooses the first page, and a cursor any later one.
pub fn leaderboard(
    db: &mut Db,
    caller: &Caller,
    board: Leaderboard,
    around: Option<&HunterKey>,
    mut window: Window,
) -> Result<Page<LeaderboardRow>> {
    let by_money = board.by == LeaderboardOrder::Money;
    if by_money && !caller.has(Permission::Read) {
        return Err(caller.lacks(Permission::Read, "see who has most money"));
    }
    if let Some(span) = board.span {
        store::economy::period_totals::catch_up(db, caller.guild, board.by, span)?;
    }
    if let Some(named) = around.filter(|_| window.after.is_none()) {
        let hunter = resolve(db, caller, named)?;
        match store::economy::leaderboard::around(db, caller.guild, board, hunter, window.limit)? {
            Some(theirs) => window = theirs,
            None => return Ok(Page { items: Vec::new(), next: None }),
        }
    }
    let Page { items, next } = store::economy::leaderboard::page(db, caller.guild, caller.rules(), board, window)?;
    let (ahead, before) = match items.first().filter(|_| window.after.is_some()) {
        Some(first) => store::economy::leaderboard::count_ahead(db, caller.guild, board, first)?,
        None => (0, 0),
    };
    let positions = positions(&Vec::from_iter(items.iter().map(|line| line.score)), ahead, before);
    let line = |(Score { hunter, score, earned, quests_completed, renown }, position)| {
        let money = by_money.then_some(Coppers(score));
        let total = board.counter.map(|_| score);
        LeaderboardRow {
            position,
            hunter: PublicProfile::of(hunter, caller),
            earned,
            quests_completed,
            renown,
            money,
            total,
        }
    };
    Ok(Page { items: items.into_iter().zip(positions).map(line).collect(), next })
}
