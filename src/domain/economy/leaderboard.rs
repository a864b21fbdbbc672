//! The leaderboard.

use chrono::{DateTime, Utc};

use super::money::Coppers;
use crate::domain::{
    people::hunter::Hunter,
    quest::counter::Days,
    types::{text::TaskKey, value::word_enum},
};

word_enum! {
    /// What the leaderboard is ordered by.
    #[derive(Default)]
    LeaderboardOrder { #[default] Earnings = "earnings", Quests = "quests", Renown = "renown", Money = "money", Counter = "counter" }
}

/// Selects a leaderboard: of all time, or of the gains in `span`, whose end is exclusive.
#[derive(Debug, Clone, Copy)]
pub struct Leaderboard<'a> {
    pub by: LeaderboardOrder,
    /// Only for a counter: its key, and the days of `span`.
    pub counter: Option<(&'a TaskKey, Option<Days>)>,
    pub span: Option<(DateTime<Utc>, DateTime<Utc>)>,
}

/// One hunter's row on a leaderboard.
#[derive(Debug, Clone)]
pub struct Score {
    pub hunter: Hunter,
    /// The value that the leaderboard is ordered by.
    pub score: i64,
    pub earned: Coppers,
    pub quests_completed: i64,
    pub renown: i64,
}

/// The positions of consecutive scores; ties share one. `ahead` counts the hunters with a higher score than the first,
/// and `before` all who are listed before it.
pub fn positions(scores: &[i64], ahead: i64, before: i64) -> Vec<i64> {
    let mut place = (scores.first().copied(), ahead + 1);
    let position = |(&score, line): (&i64, i64)| {
        if place.0 != Some(score) {
            place = (Some(score), line);
        }
        place.1
    };
    scores.iter().zip(before + 1..).map(position).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_position_on_any_page() {
        assert_eq!(positions(&[9, 9, 7, 7, 0], 0, 0), [1, 1, 3, 3, 5]);
        assert_eq!(positions(&[9, 7, 7], 0, 1), [1, 3, 3]);
        assert_eq!(positions(&[7, 0], 2, 3), [3, 5]);
    }
}
