//! Every change of a balance is a transfer between two accounts.

use chrono::{DateTime, NaiveDate, Utc};

use super::{
    ids::{QuestId, UserId},
    money::{Coppers, MAX_AMOUNT, MAX_BALANCE},
    refusal::{Code, Refusal},
    text::Name,
    value::{within, word_enum},
};

word_enum! {
    /// Why money moved.
    TransferKind {
        Reward = "reward",
        Remainder = "remainder",
        Purchase = "purchase",
        Forfeit = "forfeit",
        Adjustment = "adjustment",
    }
}

word_enum! {
    /// A hunter's purse, the guild's treasury, or the world, which has no balance to run out of.
    AccountKind { Hunter = "hunter", Treasury = "treasury", World = "world" }
}

/// The hunter on one side of a transfer, as they were then.
#[derive(Debug, Clone)]
pub struct HunterSide {
    pub id: UserId,
    pub name: Name,
    pub balance_after: Coppers,
}

#[derive(Debug, Clone)]
pub struct Movement {
    pub kind: TransferKind,
    pub from: AccountKind,
    pub to: AccountKind,
    /// Above zero.
    pub amount: Coppers,
    pub hunter: Option<HunterSide>,
    pub memo: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Transfer {
    pub id: i64,
    pub movement: Movement,
    pub quest_id: Option<QuestId>,
    pub created_at: DateTime<Utc>,
}

/// A credit or a debit by the Guild Master; never zero.
#[derive(Debug, Clone, Copy)]
pub struct Adjustment(Coppers);

impl Adjustment {
    pub fn new(coppers: i64) -> Result<Self, String> {
        match within(coppers, -MAX_AMOUNT, MAX_AMOUNT)? {
            0 => Err("must not be 0".into()),
            coppers => Ok(Self(Coppers(coppers))),
        }
    }

    pub fn amount(self) -> Coppers {
        self.0
    }

    /// Between the world and the hunter, or the treasury if there is none.
    pub fn movement(self, hunter: Option<HunterSide>, memo: &str) -> Movement {
        let account = if hunter.is_some() { AccountKind::Hunter } else { AccountKind::Treasury };
        let (from, to) = if self.0.0 > 0 { (AccountKind::World, account) } else { (account, AccountKind::World) };
        let amount = Coppers(self.0.0.abs());
        Movement { kind: TransferKind::Adjustment, from, to, amount, hunter, memo: Some(memo.to_owned()) }
    }
}

impl Movement {
    /// The amount as one of its two accounts sees it: negative for a debit.
    pub fn signed_for(&self, account: AccountKind) -> Coppers {
        if self.from == account { Coppers(-self.amount.0) } else { self.amount }
    }
}

pub const TREASURY: &str = "The treasury";

/// The balance after a credit or debit. `owner` opens the sentence of a refusal.
pub fn balance_after(owner: &str, balance: Coppers, change: Coppers) -> Result<Coppers, Refusal> {
    match balance.0 + change.0 {
        ..0 => Err(Code::InsufficientFunds.because(format!("{owner} has {balance} and needs {}.", Coppers(-change.0)))),
        after @ 0..=MAX_BALANCE => Ok(Coppers(after)),
        _ => Err(balance_limit(owner)),
    }
}

pub fn balance_limit(owner: &str) -> Refusal {
    Code::BalanceLimit.because(format!("{owner} cannot hold more than {MAX_BALANCE} coppers."))
}

/// Something that the audit found.
#[derive(Debug, Clone)]
pub struct Discrepancy {
    pub code: String,
    pub detail: String,
}

#[derive(Debug, Clone)]
pub struct DayOfActivity {
    pub date: NaiveDate,
    pub quests_completed: i64,
    pub paid: Coppers,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_balance_stays_from_zero_to_the_limit() {
        let after = |balance, change| balance_after("Aria", Coppers(balance), Coppers(change)).map_err(|no| no.code);
        assert_eq!(after(5, -5), Ok(Coppers(0)));
        assert_eq!(after(5, -6), Err(Code::InsufficientFunds));
        assert_eq!(after(MAX_BALANCE - 1, 1), Ok(Coppers(MAX_BALANCE)));
        assert_eq!(after(MAX_BALANCE - 1, 2), Err(Code::BalanceLimit));
    }
}
