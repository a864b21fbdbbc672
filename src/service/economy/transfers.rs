//! Awards, and what they share with gifts, spendings and trades.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        economy::{
            award::{GivenAward, Occasion},
            bundle::Bundle,
            item::Catalog,
            transfers::{Award, Holdings, TransferBuilder, correction::Correction},
        },
        error::FieldError,
        people::hunter::{Hunter, HunterKey},
        types::{
            ids::{ItemId, UserId},
            text::LongText,
        },
    },
    service::{
        Db, Error, Result,
        auth::access::{Caller, May, Player, find_named, need::Rewards},
        error::{NO_HUNTER, refuse_any},
        write::{commit_changes, in_transaction},
    },
    store,
};

/// A validation error on the field that names a gift's or an offer's receiver.
pub(in crate::service) fn bad_receiver(to: &HunterKey, message: &str) -> Error {
    FieldError::new(if matches!(to, HunterKey::Id(_)) { "to_hunter_id" } else { "to_external_id" }, message).into()
}

pub(in crate::service) fn find_receiver(db: &mut Db, sender: &Player, to: &HunterKey) -> Result<UserId> {
    match find_named(db, sender, to)? {
        Some(id) if id == sender.hunter() => Err(bad_receiver(to, "must be another hunter")),
        Some(id) => Ok(id),
        None => Err(bad_receiver(to, NO_HUNTER)),
    }
}

/// The hunters who exist, with what they own of these bundles.
pub(in crate::service) fn open(
    db: &mut Db,
    caller: &Caller,
    hunters: &[UserId],
    of: &[&Bundle],
) -> Result<(TransferBuilder, Vec<Holdings>)> {
    let items = Vec::from_iter(of.iter().flat_map(|bundle| &bundle.loot).map(|stack| stack.item));
    let gear = Vec::from_iter(of.iter().flat_map(|bundle| &bundle.gear).copied());
    Ok(store::economy::transfers::open(db, caller.guild, caller.rules(), hunters, &items, &gear)?)
}

/// Checks that the first hunter loaded is the caller's own, who may have been deleted.
pub(in crate::service) fn own(player: &Player, found: Option<Holdings>) -> Result<Holdings> {
    found.filter(|owner| owner.hunter.id == player.hunter()).ok_or_else(|| Error::not_found("hunter", player.hunter()))
}

/// Returns each award with its updated hunter, in order. Without `as_of` they count now.
pub fn award(
    db: &mut Db,
    officer: &May<Rewards>,
    awards: &[Award],
    reason: &LongText,
    earned: bool,
    as_of: Option<DateTime<Utc>>,
) -> Result<Vec<(GivenAward, Hunter)>> {
    give(db, officer, awards, |now| {
        let as_of = check_as_of(as_of.unwrap_or(now), now)?;
        Ok(Occasion { reason: reason.to_string(), earned, as_of, quest: None, created_at: now, streak: None })
    })
}

/// Returns the time without a leap second, which PostgreSQL would refuse.
pub(in crate::service) fn check_as_of(time: DateTime<Utc>, now: DateTime<Utc>) -> Result<DateTime<Utc>> {
    if time > now || time < DateTime::UNIX_EPOCH {
        return Err(FieldError::new("as_of", "must be in the past, and not before 1970").into());
    }
    Ok(DateTime::from_timestamp_micros(time.timestamp_micros()).unwrap_or(now))
}

/// `occasion` gets the database's time.
pub(in crate::service) fn give(
    db: &mut Db,
    officer: &May<Rewards>,
    awards: &[Award],
    occasion: impl Fn(DateTime<Utc>) -> Result<Occasion>,
) -> Result<Vec<(GivenAward, Hunter)>> {
    let guild = officer.guild;
    let rules = officer.rules();
    let hunters = Vec::from_iter(awards.iter().map(|award| award.hunter));
    let items =
        Vec::from_iter(BTreeSet::from_iter(awards.iter().flat_map(|award| &award.loot).map(|stack| stack.item)));
    in_transaction(db, officer, |db| {
        lock_parties(db, officer, awards)?;
        store::economy::transfers::lock(db, guild, &hunters)?;
        let (mut builder, mut owners) = store::economy::transfers::open(db, guild, rules, &hunters, &items, &[])?;
        let found = BTreeSet::from_iter(owners.iter().map(|owner| owner.hunter.id));
        let unknown = hunters.iter().enumerate().filter(|(_, id)| !found.contains(id));
        refuse_any(unknown.map(|(index, _)| FieldError::new(format!("awards.{index}.hunter_id"), NO_HUNTER)))?;
        owners
            .iter()
            .try_for_each(|owner| officer.check_impartial(Some(owner.hunter.id), owner.hunter.status.player))?;
        check_items(&builder.catalog, awards)?;
        let (now, ids) = store::economy::award::next_ids(db, awards)?;
        let occasion = occasion(now)?;
        let mut given = Vec::new();
        for ((owner, award), id) in owners.iter_mut().zip(awards).zip(ids) {
            given.push(builder.award(owner, award, id, &occasion)?);
        }
        commit_changes(db, officer, &builder.change_set)?;
        Ok(given.into_iter().zip(owners.into_iter().map(|owner| owner.hunter)).collect())
    })
}

pub(in crate::service) fn check_items(catalog: &Catalog, awards: &[Award]) -> Result<()> {
    refuse_any(
        awards
            .iter()
            .enumerate()
            .flat_map(|(index, award)| Vec::from_iter(catalog.unknown(&format!("awards.{index}.loot"), &award.loot))),
    )
}

/// Locks and reads all that is needed to correct what these hunters gained at a time. Their parties must be locked.
pub(in crate::service) fn open_correction(
    db: &mut Db,
    caller: &Caller,
    hunters: &[UserId],
    items: &[ItemId],
    gained_at: DateTime<Utc>,
) -> Result<Correction> {
    let guild = caller.guild;
    store::economy::transfers::lock(db, guild, hunters)?;
    let (builder, owners) = store::economy::transfers::open(db, guild, caller.rules(), hunters, items, &[])?;
    let split = |&hunter| Ok((hunter, store::economy::award::split_earnings(db, guild, hunter, gained_at)?));
    let earnings = hunters.iter().map(split).collect::<Result<_>>()?;
    let treasury = store::economy::ledger::lock_treasury(db, guild)?;
    Ok(Correction {
        builder,
        owners,
        gained_at,
        earnings,
        treasury,
        memo: String::new(),
        quest: None,
        forgive_shortfall: false,
    })
}

/// Locks the parties of those whose renown is to change.
pub(in crate::service) fn lock_parties(db: &mut Db, caller: &Caller, awards: &[Award]) -> Result<()> {
    let growing = Vec::from_iter(awards.iter().filter(|award| award.renown != 0).map(|award| award.hunter));
    if growing.is_empty() { Ok(()) } else { lock_parties_of(db, caller, &growing) }
}

/// Renown may change a member's power. Incrementing their party's version makes a concurrent take that relied on it retry.
pub(in crate::service) fn lock_parties_of(db: &mut Db, caller: &Caller, hunters: &[UserId]) -> Result<()> {
    store::db::transaction::lock_roster(db, caller.guild)?;
    let members = store::people::hunter::find_all(db, caller.guild, caller.rules(), hunters)?;
    let parties = BTreeSet::from_iter(members.iter().filter_map(|hunter| Some(hunter.party.as_ref()?.id)));
    Ok(parties.into_iter().try_for_each(|party| store::people::party::touch(db, caller.guild, party))?)
}
