//! Forming, changing, leaving and disbanding parties.

use super::void_offers::close_void_party_offers;
use crate::{
    domain::{
        error::FieldError,
        event::{Event, PartyEvent},
        people::{
            offer::check_players_form_parties,
            party::{Member, MemberIds, Party, PartyChanges, PartyInfo, check_idle, check_recruits},
        },
        quest::state::{TakenBy, TakerKind},
        types::{
            ids::{PartyId, QuestId},
            text::ExternalId,
            value::count,
        },
    },
    service::{
        Db, Error, Key, Page, Result, Window,
        auth::access::{Caller, May, Player, forbidden, need},
        error::refuse_any,
        write::{Precondition, emit, in_transaction},
    },
    store,
};

pub fn create(db: &mut Db, officer: &May<need::Roster>, info: &PartyInfo, member_ids: &MemberIds) -> Result<Party> {
    in_transaction(db, officer, |db| {
        store::db::transaction::lock_roster(db, officer.guild)?;
        form(db, officer, info, member_ids)
    })
}

/// The roster must be locked.
pub(in crate::service) fn form(
    db: &mut Db,
    caller: &Caller,
    info: &PartyInfo,
    member_ids: &MemberIds,
) -> Result<Party> {
    let members = load_new_members(db, caller, member_ids, None)?;
    let id = store::people::party::insert(db, caller.guild, info)?;
    store::people::party::set_members(db, caller.guild, id, member_ids.ids())?;
    let party = Party { id, info: info.clone(), members, rules: caller.rules().clone() };
    emit(db, caller, Event::PartyCreated((&party).into()))?;
    close_void_party_offers(db, caller)?;
    Ok(party)
}

pub fn get(db: &mut Db, caller: &Caller, id: PartyId) -> Result<Party> {
    store::people::party::find(db, caller.guild, caller.rules(), id)?.ok_or_else(|| Error::not_found("party", id))
}

pub fn list(db: &mut Db, caller: &Caller, external_id: Option<&ExternalId>, window: Window) -> Result<Page<Party>> {
    Ok(store::people::party::list(db, caller.guild, caller.rules(), external_id, window)?)
}

/// The parties that could take the quest. It scans the parties until the page is full.
pub fn able_to_take(
    db: &mut Db,
    caller: &Caller,
    quest: QuestId,
    external_id: Option<&ExternalId>,
    window: Window,
) -> Result<Page<Party>> {
    let quest = match crate::service::quest::get(db, caller, quest) {
        Err(Error::Refused(_)) => {
            return Err(FieldError::new("able_to_take", format!("names {quest}, which is no quest")).into());
        }
        quest => quest?,
    };
    if quest.has_seats() || quest.options().automatic {
        return Ok(Page { items: Vec::new(), next: None });
    }
    let mut able = Vec::new();
    let mut scanned = Window { limit: 200, ..window };
    loop {
        let Page { mut items, next } = list(db, caller, external_id, scanned)?;
        items.retain(|party| party.team().may_go(quest.rank()));
        if let Some(most) = caller.rules().party.max_quests {
            let full = store::people::party::holding_at_least(
                db,
                caller.guild,
                items.iter().map(|party| party.id).collect(),
                most,
            )?;
            items.retain(|party| !full.contains(&party.id));
        }
        if quest.options().is_conditional() {
            let members = Vec::from_iter(items.iter().flat_map(Party::member_ids));
            let history = store::quest::conditions::history(db, caller.guild, caller.rules(), &members, Some(&quest))?;
            items.retain(|party| party.members.iter().all(|member| history.meets_conditions(member.id, &quest)));
        }
        able.extend(items);
        scanned.after = next;
        if next.is_none() || able.len() > usize::from(window.limit) {
            return Ok(window.page(able, |party| Key::id(party.id.0)));
        }
    }
}

pub fn update(
    db: &mut Db,
    officer: &May<need::Roster>,
    id: PartyId,
    changes: &PartyChanges,
    if_match: Precondition<Party>,
) -> Result<Party> {
    in_transaction(db, officer, |db| {
        let mut party = lock(db, officer, id)?;
        if_match(Some(&party))?;
        let before = party.clone();
        if let Some(member_ids) = changes.member_ids.value().filter(|member_ids| member_ids.ids() != party.member_ids())
        {
            replace_members(db, officer, &mut party, member_ids)?;
        }
        let renamed = changes.name.value().is_some_and(|name| *name != party.info.name);
        changes.name.apply(&mut party.info.name);
        changes.external_id.apply(&mut party.info.external_id);
        changes.metadata.apply(&mut party.info.metadata);
        store::people::party::update(db, officer.guild, id, &party.info)?;
        if renamed {
            let holder = TakenBy { kind: TakerKind::Party, id: id.0, name: party.info.name.clone() };
            store::quest::rename_holder(db, officer.guild, &holder)?;
        }
        emit(db, officer, Event::PartyUpdated(PartyEvent::changed(&before, &party)))?;
        close_void_party_offers(db, officer)?;
        Ok(party)
    })
}

pub fn delete(db: &mut Db, officer: &May<need::Roster>, id: PartyId, if_match: Precondition<Party>) -> Result<()> {
    in_transaction(db, officer, |db| {
        let party = lock(db, officer, id)?;
        if_match(Some(&party))?;
        disband(db, officer, &party)
    })
}

/// A party that is left too small is disbanded.
pub fn leave(db: &mut Db, member: &Player, id: PartyId, if_match: Precondition<Party>) -> Result<()> {
    in_transaction(db, member, |db| {
        let mut party = lock(db, member, id)?;
        let mut staying = party.member_ids();
        staying.retain(|hunter| *hunter != member.hunter());
        if staying.len() == party.members.len() {
            return Err(forbidden("Only a member can leave a party."));
        }
        if_match(Some(&party))?;
        check_players_form_parties(member.rules())?;
        if count(&staying) < member.rules().party.min_members {
            return disband(db, member, &party);
        }
        let before = party.clone();
        replace_members(db, member, &mut party, &MemberIds::new(staying, member.rules()).map_err(Error::internal)?)?;
        emit(db, member, Event::PartyUpdated(PartyEvent::changed(&before, &party)))
    })
}

/// Locks the roster too.
pub(in crate::service) fn lock(db: &mut Db, caller: &Caller, id: PartyId) -> Result<Party> {
    store::db::transaction::lock_roster(db, caller.guild)?;
    store::people::party::touch(db, caller.guild, id)?;
    get(db, caller, id)
}

/// The party must be locked.
pub(in crate::service) fn replace_members(
    db: &mut Db,
    caller: &Caller,
    party: &mut Party,
    member_ids: &MemberIds,
) -> Result<()> {
    require_idle(db, caller, party)?;
    party.members = load_new_members(db, caller, member_ids, Some(party.id))?;
    Ok(store::people::party::set_members(db, caller.guild, party.id, member_ids.ids())?)
}

/// The party must be locked.
pub(in crate::service) fn disband(db: &mut Db, caller: &Caller, party: &Party) -> Result<()> {
    require_idle(db, caller, party)?;
    store::people::party::delete(db, caller.guild, party.id)?;
    emit(db, caller, Event::PartyDeleted(party.into()))
}

fn require_idle(db: &mut Db, caller: &Caller, party: &Party) -> Result<()> {
    let holds_a_quest = store::quest::any_held_by(db, caller.guild, TakerKind::Party, party.id.0)?;
    Ok(check_idle(&party.info.name, holds_a_quest)?)
}

fn load_new_members(
    db: &mut Db,
    caller: &Caller,
    member_ids: &MemberIds,
    party: Option<PartyId>,
) -> Result<Vec<Member>> {
    let hunters = store::people::hunter::find_all(db, caller.guild, caller.rules(), member_ids.ids())?;
    let unknown = member_ids.ids().iter().filter(|id| hunters.iter().all(|hunter| hunter.id != **id));
    refuse_any(
        unknown
            .map(|id| FieldError::new("member_ids", format!("names a hunter who is not in the guild (member {id})"))),
    )?;
    check_recruits(&hunters, party)?;
    Ok(hunters.iter().map(Member::from).collect())
}
