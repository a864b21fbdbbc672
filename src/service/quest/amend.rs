//! Reading and amending what a completed quest paid.

use std::collections::BTreeSet;

use super::{counting::follow_amendment, lifecycle::check_impartial, session, streak};
use crate::{
    domain::{
        auth::permission::Permission,
        economy::{
            amounts::Owner,
            award::{GivenAward, Occasion},
            item::Catalog,
            transfers::Award,
        },
        error::FieldError,
        quest::{
            Quest,
            amendment::Amendment,
            experience::LaterGains,
            payout::{Payee, Settlement},
            state::Participant,
        },
        types::{
            ids::{ItemId, QuestId, UserId},
            text::Name,
        },
    },
    service::{
        Db, Error, Result,
        auth::access::{Caller, May, need::Review},
        economy::transfers,
        error::{NO_HUNTER, refuse_any},
        write::{Precondition, commit_changes, in_transaction, retry_on_conflict},
    },
    store::{self, quest::settlement},
};

/// For whoever may read the quest. Without `read`, awards and shortfalls are only those of the caller's characters.
pub fn settlement(db: &mut Db, caller: &Caller, id: QuestId) -> Result<Settlement> {
    let mut found = retry_on_conflict(db, |db| {
        let quest = super::get(db, caller, id)?;
        quest.check_completed()?;
        let found = settlement::load(db, caller.guild, quest)?;
        match store::quest::find(db, caller.guild, caller.rules(), id)? {
            Some(now) if now.version == found.quest.version => Ok(found),
            _ => Err(store::Error::Stale.into()),
        }
    })?;
    if !caller.has(Permission::Read) {
        let awarded = found.awards.iter().map(|award| Owner::Hunter(award.hunter));
        let owners = BTreeSet::from_iter(awarded.chain(found.forgiven.entries().map(|(owner, ..)| owner)));
        let hunters = Vec::from_iter(owners.into_iter().filter_map(Owner::hunter));
        let mut own = store::people::hunter::find_all(db, caller.guild, caller.rules(), &hunters)?;
        own.retain(|hunter| caller.own_hunter().is_some_and(|id| id == hunter.id || Some(id) == hunter.status.player));
        let is_own = |owner| own.iter().any(|hunter| Owner::Hunter(hunter.id) == owner);
        found.awards.retain(|award| is_own(Owner::Hunter(award.hunter)));
        found.forgiven = found.forgiven.entries().filter(|(owner, ..)| is_own(*owner)).collect();
    }
    Ok(found)
}

pub fn amend(
    db: &mut Db,
    reviewer: &May<Review>,
    id: QuestId,
    amendment: &Amendment,
    if_match: Precondition<Settlement>,
) -> Result<Settlement> {
    if amendment.ruling.changes_pay() || amendment.awards.is_some() {
        reviewer.require(Permission::Rewards, "amend a quest's reward, renown or awards")?;
    }
    in_transaction(db, reviewer, |db| {
        let named = Vec::from_iter(amendment.hunters.iter().flatten().copied().chain(amendment.host));
        let (before, payees) = lock(db, reviewer, id, &named)?.ok_or_else(|| Error::not_found("quest", id))?;
        if_match(Some(&before))?;
        apply(db, reviewer, before, &payees, amendment)
    })
}

/// Locks a completed quest, its participants, its host, the `others` and anyone who was forgiven something. Returns
/// its settlement, and those participants, host and others who exist.
pub(in crate::service) fn lock(
    db: &mut Db,
    officer: &Caller,
    id: QuestId,
    others: &[UserId],
) -> Result<Option<(Settlement, Vec<Payee>)>> {
    // Every amendment holds this, so the participants do not change before the quest is locked.
    store::db::transaction::lock_roster(db, officer.guild)?;
    let Some(quest) = store::quest::find(db, officer.guild, officer.rules(), id)? else { return Ok(None) };
    quest.check_completed()?;
    let hunters = Vec::from_iter(BTreeSet::from_iter(
        quest.participant_ids().into_iter().chain(quest.paid_host()).chain(others.iter().copied()),
    ));
    transfers::lock_parties_of(db, officer, &hunters)?;
    let (_, forgiven) = settlement::last_amendment(db, officer.guild, id)?.unwrap_or_default();
    session::lock_hunters(db, officer, hunters.iter().copied().chain(forgiven.hunters()))?;
    let Some(quest) = store::quest::lock(db, officer.guild, officer.rules(), id)? else { return Ok(None) };
    let payees = settlement::payees(db, officer.guild, &quest, hunters)?;
    // A host may correct their own session, except for their own reward.
    check_impartial(
        officer,
        payees.iter().filter(|payee| Some(payee.id) != quest.paid_host() || others.contains(&payee.id)),
    )?;
    Ok(Some((settlement::load(db, officer.guild, quest)?, payees)))
}

/// Amends a settlement that `lock` gave.
pub(in crate::service) fn apply(
    db: &mut Db,
    officer: &Caller,
    before: Settlement,
    payees: &[Payee],
    amendment: &Amendment,
) -> Result<Settlement> {
    let guild = officer.guild;
    let mut quest = before.quest.amended(&amendment.ruling, participants(&before.quest, payees, amendment)?)?;
    if let Some(host) = amendment.host {
        set_host(db, officer, &mut quest, host)?;
    }
    let going = BTreeSet::from_iter(quest.participant_ids());
    session::check_approved(db, officer, amendment.hunters.as_deref().unwrap_or_default())?;
    let named_awards = amendment.awards.as_deref().unwrap_or_default();
    session::check_participants(&going, None, named_awards)?;

    let items = item_ids(&before, named_awards);
    let mut awards = match &amendment.awards {
        Some(awards) => {
            let catalog = store::economy::item::hold(db, guild, &items)?;
            record_awards(db, &before, awards, catalog)?
        }
        None => before.personal_awards().filter(|award| going.contains(&award.hunter)).cloned().collect(),
    };
    let host_award = before.host_award_after(&quest, amendment.ruling.host_reward)?;
    let host_award = record_awards(db, &before, host_award.as_slice(), Catalog::default())?.pop();
    check_host_award(officer, payees, before.host_award(), host_award.as_ref())?;
    awards.extend(host_award);
    let bonuses = streak::bonuses_after(db, guild, &before, &quest)?;
    awards.extend(bonuses.into_iter().filter(|bonus| Some(bonus.id) != amendment.undone_bonus));
    if before.awards.iter().any(|old| awards.iter().all(|new| new.id != old.id)) {
        officer.require(Permission::Rewards, "remove a hunter who has an award from a quest")?;
    }
    if before.is_unchanged_by(&quest, &awards) {
        return Ok(before);
    }

    let paid_at = settlement::paid_at(db, guild, &before.quest)?;
    let mut later_gains = LaterGains::new();
    for payee in payees.iter().filter(|payee| going.contains(&payee.id) != before.payout_of(payee.id).is_some()) {
        settlement::set_completed(db, guild, &quest, payee.id, going.contains(&payee.id))?;
        if payee.hero.is_some() {
            later_gains.insert(payee.id, store::hero::experience::since(db, guild, payee.id, paid_at)?);
        }
    }
    // Someone whom an earlier amendment removed may have kept something, and would count as deleted if left out.
    let hunters = payees.iter().map(|payee| payee.id).chain(before.forgiven.hunters());
    let hunters = Vec::from_iter(BTreeSet::from_iter(hunters));
    let mut correction = transfers::open_correction(db, officer, &hunters, &items, paid_at)?;
    correction.memo = quest.definition.title.to_string();
    correction.quest = Some(quest.id);
    correction.forgive_shortfall = amendment.forgive_shortfall;
    let ids = store::quest::external_ids(db, guild, &quest)?.with(payees.iter().map(|it| (it.id, &it.external_id)));

    let (changes, after) = before.amend(quest, awards, payees, &ids, correction, &mut later_gains)?;
    if after.forgiven.minus(&before.forgiven).entries().any(|(.., more)| more > 0) {
        officer.require(Permission::Rewards, "forgive a shortfall")?;
    }
    let now = commit_changes(db, officer, &changes)?.at;
    if amendment.host.is_some() {
        store::quest::update(db, guild, after.quest.id, &after.quest.definition)?;
    }
    store::hero::experience::update(db, guild, &later_gains)?;
    settlement::record_amendment(db, guild, &before, &after)?;
    let counted = follow_amendment(db, guild, now, &before.quest, &after.quest)?;
    if !counted.tallies.is_empty() || !counted.runs.is_empty() {
        commit_changes(db, officer, &counted)?;
    }
    Ok(settlement::load(db, guild, after.quest)?)
}

fn set_host(db: &mut Db, officer: &Caller, quest: &mut Quest, id: UserId) -> Result<()> {
    if !quest.has_seats() {
        return Err(FieldError::new("host_id", "is only for a quest with seats").into());
    }
    let found = store::quest::host::find(db, officer.guild, [id].into_iter())?.remove(&id);
    quest.host = Some(found.ok_or_else(|| FieldError::new("host_id", NO_HUNTER))?);
    quest.definition.terms.options.host_id = Some(id);
    Ok(())
}

fn check_host_award(
    officer: &Caller,
    payees: &[Payee],
    old: Option<&GivenAward>,
    new: Option<&GivenAward>,
) -> Result<()> {
    if old.map(|award| award.id) == new.map(|award| award.id) {
        return Ok(());
    }
    officer.require(Permission::Rewards, "change what a host was paid")?;
    check_impartial(
        officer,
        payees.iter().filter(|payee| old.into_iter().chain(new).any(|award| award.hunter == payee.id)),
    )
}

/// Someone who stays keeps the name that they had, and may since have been deleted.
fn participants(quest: &Quest, payees: &[Payee], amendment: &Amendment) -> Result<Vec<Participant>> {
    let Some(named) = &amendment.hunters else { return Ok(quest.lifecycle.hunters.clone()) };
    let find = |id: &UserId| {
        let added =
            || payees.iter().find(|payee| payee.id == *id).map(|it| Participant { id: it.id, name: it.name.clone() });
        quest.lifecycle.hunters.iter().find(|participant| participant.id == *id).cloned().or_else(added)
    };
    let unknown = named.iter().enumerate().filter(|(_, id)| find(id).is_none());
    refuse_any(unknown.map(|(place, _)| FieldError::new(format!("hunter_ids.{place}"), NO_HUNTER)))?;
    Ok(named.iter().filter_map(find).collect())
}

/// Every item that the settlement has or is to get.
fn item_ids(before: &Settlement, awards: &[Award]) -> Vec<ItemId> {
    let loot = before.quest.options().items().chain(awards.iter().flat_map(|award| &award.loot).map(|it| it.item));
    let ids = loot.chain(before.awarded().item_ids()).chain(before.forgiven.item_ids());
    Vec::from_iter(BTreeSet::from_iter(ids))
}

/// An award may go on naming an item that has been deleted since.
fn record_awards(db: &mut Db, before: &Settlement, awards: &[Award], mut known: Catalog) -> Result<Vec<GivenAward>> {
    for lot in before.awards.iter().flat_map(|award| &award.loot) {
        known.0.entry(lot.item_id).or_insert_with(|| (Name::stored(&lot.name), false));
    }
    transfers::check_items(&known, awards)?;

    let (created_at, ids) = store::economy::award::next_ids(db, awards)?;
    let occasion = Occasion { created_at, ..before.quest.occasion_of_awards() };
    Ok(awards.iter().zip(ids).map(|(award, id)| before.record_award(award, id, &occasion, &known)).collect())
}
