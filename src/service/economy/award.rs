//! Listing and undoing awards.

use std::collections::BTreeSet;

use super::transfers;
use crate::{
    domain::{
        economy::{award::GivenAward, item::ItemQuantity, transfers::Award},
        error::Code,
        guild::rulebook::HostReward,
        people::hunter::HunterKey,
        quest::amendment::Amendment,
        types::{ids::AwardId, text::Name},
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::access::{
            Caller, May,
            need::{Read, Rewards},
            resolve,
        },
        quest::amend,
        write::{commit_changes, in_transaction},
    },
    store,
};

/// With its hunter's name, unless they have been deleted.
pub type NamedAward = (GivenAward, Option<Name>);

pub fn list(db: &mut Db, reader: &May<Read>, hunter: Option<&HunterKey>, window: Window) -> Result<Page<NamedAward>> {
    let hunter = hunter.map(|named| resolve(db, reader, named)).transpose()?;
    let page = store::economy::award::list(db, reader.guild, hunter, window)?;
    let ids = Vec::from_iter(BTreeSet::from_iter(page.items.iter().map(|award| award.hunter)));
    let hunters = store::people::hunter::find_all(db, reader.guild, reader.rules(), &ids)?;
    Ok(page.map(|award| {
        let name = hunters.iter().find(|hunter| hunter.id == award.hunter).map(|hunter| hunter.profile.name.clone());
        (award, name)
    }))
}

/// Leaves everything as if the award had not been given. One that is part of a settlement is undone by amending that.
pub fn undo(db: &mut Db, officer: &May<Rewards>, id: AwardId, forgive_shortfall: bool) -> Result<NamedAward> {
    in_transaction(db, officer, |db| {
        // Whoever undoes or replaces an award holds this.
        store::db::transaction::lock_roster(db, officer.guild)?;
        let award = find(db, officer, id)?;
        if award.undone_at.is_some() {
            return Err(Code::AlreadyUndone.because("This award has already been undone or replaced.").into());
        }
        match award.occasion.quest.map(|quest| amend::lock(db, officer, quest, &[])).transpose()?.flatten() {
            Some((settlement, payees)) => {
                let others = settlement.personal_awards().filter(|other| other.id != id).map(as_request).collect();
                let mut amendment = Amendment {
                    awards: Some(others),
                    undone_bonus: Some(id),
                    forgive_shortfall,
                    ..Amendment::default()
                };
                amendment.ruling.host_reward =
                    settlement.host_award().filter(|award| award.id == id).map(|_| HostReward::NOTHING);
                amend::apply(db, officer, settlement, &payees, &amendment)?;
            }
            None => take_back(db, officer, &award, forgive_shortfall)?,
        }
        let name = store::people::hunter::hunter_ref(db, officer.guild, award.hunter)?.map(|hunter| hunter.name);
        Ok((find(db, officer, id)?, name))
    })
}

fn find(db: &mut Db, caller: &Caller, id: AwardId) -> Result<GivenAward> {
    store::economy::award::find(db, caller.guild, id)?.ok_or_else(|| Error::not_found("award", id))
}

fn as_request(given: &GivenAward) -> Award {
    let loot = given.loot.iter().map(|lot| ItemQuantity { item: lot.item_id, quantity: lot.quantity });
    Award { hunter: given.hunter, amount: given.amount, renown: given.renown, loot: loot.collect() }
}

fn take_back(db: &mut Db, officer: &Caller, award: &GivenAward, forgive_shortfall: bool) -> Result<()> {
    let hunters = [award.hunter];
    transfers::lock_parties_of(db, officer, &hunters)?;
    let items = award.amounts().item_ids();
    let mut correction = transfers::open_correction(db, officer, &hunters, &items, award.occasion.ordered_at())?;
    let owner = correction.owner(award.hunter).ok_or_else(|| Error::not_found("hunter", award.hunter))?;
    officer.check_impartial(Some(award.hunter), owner.hunter.status.player)?;
    correction.memo.clone_from(&award.occasion.reason);
    correction.forgive_shortfall = forgive_shortfall;
    correction.undo(award)?;
    commit_changes(db, officer, &correction.builder.change_set)?;
    Ok(store::economy::award::mark_undone(db, officer.guild, award.id)?)
}
