//! Adjustments, payments to the treasury, the ledger and its audit.

use super::{
    Db, Page, Result, Window,
    access::{Caller, Confidant, Master, require_hunter},
    event::announce,
    hunter,
    write::write,
};
use crate::{
    rules::{
        event::{Event, MoneyEvent},
        ids::UserId,
        ledger::{
            AccountKind, Adjustment, DayOfActivity, Discrepancy, HunterSide, Movement, TREASURY, Transfer,
            TransferKind, balance_after,
        },
        money::Coppers,
        text::{LongText, Name},
    },
    store,
};

/// Adjusts a hunter's purse, or without a hunter the treasury. Gives the transfer and the new balance.
pub fn adjust(
    db: &mut Db,
    master: &Master,
    hunter: Option<UserId>,
    adjustment: Adjustment,
    reason: &LongText,
) -> Result<(Transfer, Coppers)> {
    let amount = adjustment.amount();
    write(db, |db| {
        let (side, balance) = match hunter {
            Some(id) => {
                let name = hunter::lock(db, master, id)?;
                let side = change_purse(db, master, id, &name, amount)?;
                (Some(side.clone()), side.balance_after)
            }
            None => (None, change_treasury(db, master, amount)?),
        };
        let data = MoneyEvent {
            hunter_id: hunter.map(|id| id.0),
            hunter_name: side.as_ref().map(|side| side.name.to_string()),
            amount_coppers: amount.0,
            amount_text: amount.to_string(),
            reason: reason.to_string(),
        };
        let transfer = store::ledger::record(db, master.guild, adjustment.movement(side, reason.as_str()))?;
        announce(db, master, &[Event::MoneyAdjusted(data)])?;
        Ok((transfer, balance))
    })
}

pub(super) struct Payment {
    pub kind: TransferKind,
    pub amount: Coppers,
    pub memo: String,
}

/// Gives the hunter's new balance. Paying nothing leaves no entry.
pub(super) fn pay_treasury(db: &mut Db, caller: &Caller, id: UserId, name: &Name, payment: Payment) -> Result<Coppers> {
    let Payment { kind, amount, memo } = payment;
    let side = change_purse(db, caller, id, name, Coppers(-amount.0))?;
    let balance = side.balance_after;
    if amount.0 > 0 {
        if !store::ledger::try_credit_treasury(db, caller.guild, id, amount)? {
            change_treasury(db, caller, amount)?;
        }
        let (from, to) = (AccountKind::Hunter, AccountKind::Treasury);
        let movement = Movement { kind, from, to, amount, hunter: Some(side), memo: Some(memo) };
        store::ledger::record(db, caller.guild, movement)?;
    }
    Ok(balance)
}

fn change_purse(db: &mut Db, caller: &Caller, id: UserId, name: &Name, change: Coppers) -> Result<HunterSide> {
    let balance = balance_after(name.as_str(), store::ledger::lock_purse(db, caller.guild, id)?, change)?;
    store::ledger::set_purse(db, caller.guild, id, balance)?;
    Ok(HunterSide { id, name: name.clone(), balance_after: balance })
}

fn change_treasury(db: &mut Db, caller: &Caller, change: Coppers) -> Result<Coppers> {
    let balance = balance_after(TREASURY, store::ledger::lock_treasury(db, caller.guild)?, change)?;
    store::ledger::set_treasury(db, caller.guild, balance)?;
    Ok(balance)
}

pub fn of_hunter(db: &mut Db, who: &Confidant, window: Window) -> Result<Page<Transfer>> {
    require_hunter(db, who, who.hunter())?;
    Ok(store::ledger::newest_first(db, who.guild, Some(who.hunter()), window)?)
}

pub fn of_guild(db: &mut Db, master: &Master, window: Window) -> Result<Page<Transfer>> {
    Ok(store::ledger::newest_first(db, master.guild, None, window)?)
}

pub fn audit(db: &mut Db, master: &Master) -> Result<Vec<Discrepancy>> {
    Ok(store::audit::discrepancies(db, master.guild)?)
}

pub fn activity(db: &mut Db, master: &Master, days: i64, utc_offset_minutes: i64) -> Result<Vec<DayOfActivity>> {
    Ok(store::ledger::activity(db, master.guild, days, utc_offset_minutes)?)
}
