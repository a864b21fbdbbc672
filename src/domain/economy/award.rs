//! The record of an award.

use chrono::{DateTime, Utc};

use super::{amounts::Amounts, item::NamedItemQuantity, money::Coppers};
use crate::domain::types::ids::{AwardId, QuestId, UserId};

/// What the awards of one request share.
#[derive(Debug, Clone, Default)]
pub struct Occasion {
    pub reason: String,
    pub earned: bool,
    /// The time in whose periods an earned award counts.
    pub as_of: DateTime<Utc>,
    /// The quest whose settlement they are part of. `as_of` is then its completion.
    pub quest: Option<QuestId>,
    pub created_at: DateTime<Utc>,
    /// For a streak bonus, the number of periods in a row.
    pub streak: Option<i64>,
}

impl Occasion {
    /// Its place among a hunter's gains. A backdated award comes after all that it was made to correct.
    pub fn ordered_at(&self) -> DateTime<Utc> {
        if self.quest.is_some() { self.as_of } else { self.created_at }
    }
}

#[derive(Debug, Clone)]
pub struct GivenAward {
    pub id: AwardId,
    pub hunter: UserId,
    pub amount: Coppers,
    pub renown: i64,
    pub loot: Vec<NamedItemQuantity>,
    pub occasion: Occasion,
    pub undone_at: Option<DateTime<Utc>>,
}

impl GivenAward {
    pub fn is_streak_bonus(&self) -> bool {
        self.occasion.streak.is_some()
    }

    pub fn amounts(&self) -> Amounts {
        Amounts::of_hunter(self.hunter, self.amount, self.renown, &self.loot)
    }
}
