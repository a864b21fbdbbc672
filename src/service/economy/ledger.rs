//! Adjustments, the ledger and its audit.

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        change_set::ChangeSet,
        economy::ledger::{Account, Adjustment, DayOfActivity, Discrepancy, Transfer, TransferKind},
        event::{Event, HunterRef, MoneyEvent},
        guild::Guild,
        people::hunter::{Hunter, HunterKey},
        types::{calendar::last_days, ids::UserId, text::LongText, time_zone::TimeZone},
    },
    service::{
        Db, Error, Order, Page, Result, Window,
        auth::access::{
            May, SelfOr,
            need::{Read, Rewards},
            require_hunter, resolve,
        },
        people::hunter,
        write::{Precondition, commit_changes, in_transaction},
    },
    store::{self, economy::ledger::LedgerFilter},
};

/// The account to adjust, with the request's `If-Match` precondition.
#[derive(Clone, Copy)]
pub enum AdjustmentTarget<'a> {
    Purse(UserId, Precondition<'a, Hunter>),
    Treasury(Precondition<'a, Guild>),
}

pub fn adjust(
    db: &mut Db,
    officer: &May<Rewards>,
    target: AdjustmentTarget,
    adjustment: Adjustment,
    reason: &LongText,
) -> Result<Transfer> {
    let amount = adjustment.amount();
    in_transaction(db, officer, |db| {
        let (account, balance, hunter_external_id) = match target {
            AdjustmentTarget::Purse(id, if_match) => {
                let HunterRef { name, external_id, .. } = hunter::lock(db, officer, id)?;
                officer.check_impartial_to(db, id)?;
                let balance = store::economy::ledger::lock_purse(db, officer.guild, id)?;
                if_match(Some(&hunter::find(db, officer, id)?))?;
                (Account::Hunter { id, name }, balance, external_id)
            }
            AdjustmentTarget::Treasury(if_match) => {
                let balance = store::economy::ledger::lock_treasury(db, officer.guild)?;
                if_match(Some(&store::guild::get(db, officer.guild)?))?;
                (Account::Treasury, balance, None)
            }
        };
        let hunter = account.hunter().map(|(id, _)| id);
        let balance = account.after(balance, amount, officer.rules())?;
        let event = Event::MoneyAdjusted(MoneyEvent {
            hunter_id: hunter.map(|id| id.0),
            hunter_name: account.hunter().map(|(_, name)| name.to_string()),
            hunter_external_id,
            amount_coppers: amount.0,
            amount_text: officer.rules().money(amount),
            reason: reason.to_string(),
        });
        let movement = adjustment.movement(account, reason.as_str());
        let applied = commit_changes(
            db,
            officer,
            &ChangeSet { transfers: vec![movement.clone()], ..ChangeSet::with_event(event) },
        )?;
        let id = applied.entry.ok_or_else(|| Error::internal("an adjustment made no entry"))?;
        let balances = [&movement.from, &movement.to].map(|side| (*side != Account::World).then_some(balance));
        Ok(Transfer { id, movement, balances, by: applied.by, via: applied.via, created_at: applied.at })
    })
}

pub fn of_hunter(db: &mut Db, who: &SelfOr<Read>, window: Window) -> Result<Page<Transfer>> {
    require_hunter(db, who, who.hunter())?;
    let filter = LedgerFilter { hunter: Some(who.hunter()), ..LedgerFilter::default() };
    Ok(store::economy::ledger::list(db, who.guild, filter, Order::Desc, window)?)
}

/// A request's filter on the ledger.
#[derive(Debug, Clone)]
pub struct TransferFilter {
    pub hunter_id: Option<HunterKey>,
    pub kind: Option<TransferKind>,
    pub from: Option<DateTime<Utc>>,
    pub until: Option<DateTime<Utc>>,
}

pub fn of_guild(
    db: &mut Db,
    reader: &May<Read>,
    wanted: &TransferFilter,
    order: Order,
    window: Window,
) -> Result<Page<Transfer>> {
    let hunter = wanted.hunter_id.as_ref().map(|named| resolve(db, reader, named)).transpose()?;
    let filter = LedgerFilter { hunter, kind: wanted.kind, from: wanted.from, until: wanted.until };
    Ok(store::economy::ledger::list(db, reader.guild, filter, order, window)?)
}

pub fn audit(db: &mut Db, reader: &May<Read>) -> Result<Vec<Discrepancy>> {
    let smallest = reader.rules().currency.last().map_or("", |coin| &coin.plural);
    Ok(store::economy::ledger::audit(db, reader.guild, smallest)?)
}

/// Activity for the last `days` days, including today. Days follow the guild's time zone unless an offset is given.
pub fn activity(
    db: &mut Db,
    reader: &May<Read>,
    days: u64,
    utc_offset_minutes: Option<i64>,
) -> Result<Vec<DayOfActivity>> {
    let zone = utc_offset_minutes.and_then(TimeZone::ahead_of_utc).unwrap_or_else(|| reader.rules().zone());
    let (dates, starts): (Vec<_>, _) = last_days(days, Utc::now(), &zone).into_iter().unzip();
    let figures = dates.into_iter().zip(store::economy::ledger::activity(db, reader.guild, starts)?);
    Ok(figures.map(|(date, (quests_completed, paid))| DayOfActivity { date, quests_completed, paid }).collect())
}
