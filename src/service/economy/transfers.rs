//! Awards, and what they share with gifts, spendings and trades.

use std::collections::BTreeSet;

use crate::{
    domain::{
        economy::{
            bundle::Bundle,
            transfers::{Award, Holdings, TransferBuilder},
        },
        error::FieldError,
        people::hunter::{Hunter, HunterKey},
        types::{ids::UserId, text::LongText},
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

/// Returns the updated hunters, in the order of the awards.
pub fn award(
    db: &mut Db,
    officer: &May<Rewards>,
    awards: &[Award],
    reason: &LongText,
    earned: bool,
) -> Result<Vec<Hunter>> {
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
        refuse_any(awards.iter().enumerate().flat_map(|(index, award)| {
            Vec::from_iter(builder.catalog.unknown(&format!("awards.{index}.loot"), &award.loot))
        }))?;
        for (owner, award) in owners.iter_mut().zip(awards) {
            builder.award(owner, award, reason.as_str(), earned)?;
        }
        commit_changes(db, officer, &builder.change_set)?;
        Ok(owners.into_iter().map(|owner| owner.hunter).collect())
    })
}

/// Renown may change a member's power. Incrementing their party's version makes a concurrent take that relied on it retry.
pub(in crate::service) fn lock_parties(db: &mut Db, caller: &Caller, awards: &[Award]) -> Result<()> {
    let growing = Vec::from_iter(awards.iter().filter(|award| award.renown != 0).map(|award| award.hunter));
    if !growing.is_empty() {
        store::db::transaction::lock_roster(db, caller.guild)?;
        let members = store::people::hunter::find_all(db, caller.guild, caller.rules(), &growing)?;
        let parties = BTreeSet::from_iter(members.iter().filter_map(|hunter| Some(hunter.party.as_ref()?.id)));
        parties.into_iter().try_for_each(|party| store::people::party::touch(db, caller.guild, party))?;
    }
    Ok(())
}
