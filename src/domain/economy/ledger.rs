//! Every change of a balance is a transfer between two accounts.

use chrono::{DateTime, NaiveDate, Utc};

use super::money::{Coppers, MAX_AMOUNT, MAX_BALANCE};
use crate::domain::{
    error::{Code, Refusal},
    guild::rulebook::Rulebook,
    types::{
        ids::{QuestId, UserId},
        text::Name,
        value::{within, word_enum},
    },
};

word_enum! {
        /// Why money or an item moved. New kinds may appear.
    TransferKind {
        Reward = "reward",
        Remainder = "remainder",
        Purchase = "purchase",
        Forfeit = "forfeit",
        Adjustment = "adjustment",
        Award = "award",
        Gift = "gift",
        Trade = "trade",
        Spending = "spending",
        Correction = "correction",
        Sale = "sale",
    }
}

word_enum! {
    /// A hunter's purse, the guild's treasury, or the world, which has no balance to run out of.
    AccountKind { Hunter = "hunter", Treasury = "treasury", World = "world" }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Account {
    /// `name` is the hunter's name at the time of the transfer.
    Hunter {
        id: UserId,
        name: Name,
    },
    Treasury,
    World,
}

impl Account {
    pub fn kind(&self) -> AccountKind {
        match self {
            Self::Hunter { .. } => AccountKind::Hunter,
            Self::Treasury => AccountKind::Treasury,
            Self::World => AccountKind::World,
        }
    }

    pub fn hunter(&self) -> Option<(UserId, &Name)> {
        match self {
            Self::Hunter { id, name } => Some((*id, name)),
            _ => None,
        }
    }

    /// Returns the balance after a credit or debit. Refuses an overdraft, or a balance over the limit.
    pub fn after(&self, balance: Coppers, change: Coppers, book: &Rulebook) -> Result<Coppers, Refusal> {
        let owner = self.hunter().map_or(TREASURY, |(_, name)| name.as_str());
        match balance.0 + change.0 {
            ..0 => Err(Code::InsufficientFunds.because(format!(
                "{owner} has {} and needs {}.",
                book.money(balance),
                book.money(Coppers(-change.0))
            ))),
            after @ 0..=MAX_BALANCE => Ok(Coppers(after)),
            _ => Err(balance_limit(owner)),
        }
    }
}

/// A transfer that has not been written yet.
#[derive(Debug, Clone)]
pub struct Movement {
    pub kind: TransferKind,
    pub from: Account,
    pub to: Account,
    /// Never below zero.
    pub amount: Coppers,
    pub memo: Option<String>,
    pub quest: Option<QuestId>,
}

/// A transfer that was read from the ledger.
#[derive(Debug, Clone)]
pub struct Transfer {
    pub id: i64,
    pub movement: Movement,
    /// The balances of `from` and `to` afterwards. The ledger stores only those of purses.
    pub balances: [Option<Coppers>; 2],
    /// Who made it, by their name at the time.
    pub by: Option<Name>,
    /// Who sent the request, if they acted as that hunter.
    pub via: Option<Name>,
    pub created_at: DateTime<Utc>,
}

/// A manual credit or debit; never zero.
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

    /// The transfer between the world and the account.
    pub fn movement(self, account: Account, memo: &str) -> Movement {
        Movement::with_the_world(TransferKind::Adjustment, account, self.0, memo)
    }
}

impl Movement {
    pub fn new(kind: TransferKind, from: Account, to: Account, amount: Coppers, memo: &str) -> Self {
        Self { kind, from, to, amount, memo: Some(memo.to_owned()), quest: None }
    }

    /// A positive amount credits the account, and a negative one debits it.
    pub fn with_the_world(kind: TransferKind, account: Account, amount: Coppers, memo: &str) -> Self {
        let (from, to) = if amount.0 > 0 { (Account::World, account) } else { (account, Account::World) };
        Self::new(kind, from, to, Coppers(amount.0.abs()), memo)
    }

    /// Each hunter involved, with the change to their purse. The payer comes first.
    pub fn hunters(&self) -> impl Iterator<Item = (UserId, &Name, i64)> {
        let sides = [(&self.from, -self.amount.0), (&self.to, self.amount.0)].into_iter();
        sides.filter_map(|(account, change)| account.hunter().map(|(id, name)| (id, name, change)))
    }
}

pub const TREASURY: &str = "The treasury";

pub fn balance_limit(owner: &str) -> Refusal {
    Code::BalanceLimit
        .because(format!("{owner} cannot hold that much: a balance stops at {MAX_BALANCE} of the smallest coin."))
}

/// An inconsistency that the audit found.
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
        let after = |balance, change| {
            Account::Treasury
                .after(Coppers(balance), Coppers(change), &crate::domain::guild::rulebook::CLASSIC)
                .map_err(|no| no.code)
        };
        assert_eq!(after(5, -5), Ok(Coppers(0)));
        assert_eq!(after(5, -6), Err(Code::InsufficientFunds));
        assert_eq!(after(MAX_BALANCE - 1, 1), Ok(Coppers(MAX_BALANCE)));
        assert_eq!(after(MAX_BALANCE - 1, 2), Err(Code::BalanceLimit));
    }
}
