//! Posting, reading, editing and deleting quests.

pub mod amend;
pub mod board;
pub mod calendar;
pub mod claim;
pub mod counter;
mod counting;
pub mod expiry;
pub mod host;
pub mod lifecycle;
pub mod listed;
pub mod mine;
pub mod options;
pub mod proposal;
pub mod recommendations;
pub mod reminder;
pub mod schedule;
pub mod seating;
pub mod session;
pub mod sign_up;
mod streak;
pub mod take;
pub mod tasks;
pub mod window;

use self::lifecycle::{is_own, load};
use super::{
    Db, Error, Key, Order, Page, Result, Window,
    auth::access::{
        Caller, May, SelfOr,
        need::{Quests, Read},
    },
    error::refuse_any,
    event::emit_without_actor,
    write::{Precondition, emit, emit_all, in_transaction},
};
pub use crate::store::quest::list::{QuestFilter, Timing};
use crate::{
    domain::{
        auth::permission::Permission,
        economy::money::Coppers,
        error::{Code, FieldError},
        event::{Event, QuestEdit, QuestEvent},
        guild::{Guild, rulebook::Rules},
        quest::{NewQuest, Quest, QuestChanges, QuestDefinition, payout::split, state::QuestState},
        types::{
            ids::{PartyId, QuestId},
            text::ExternalId,
            value::{count, word_enum},
        },
    },
    store::{self, quest::list},
};

word_enum! {
    /// Which of a hunter's or party's quests to list. Only a hunter signs up, or has automatic ones.
    Holding { Held = "held", Completed = "completed", SignedUp = "signed_up", Automatic = "automatic" }
}

/// Unique across guilds, so that an export imports elsewhere; rising with time, which keeps its index compact.
pub(super) fn generate_external_id() -> ExternalId {
    ExternalId::stored(&format!("q-{:x}-{:08x}", chrono::Utc::now().timestamp_micros(), rand::random::<u32>()))
}

pub fn create(db: &mut Db, officer: &May<Quests>, new: &NewQuest) -> Result<Quest> {
    let definition = new.clone().into_definition(generate_external_id, officer.rules())?;
    in_transaction(db, officer, |db| {
        let Some(id) = new.proposal_id else { return post(db, officer, definition.clone()) };
        let accepting = proposal::Accepting::begin(db, officer, id, &definition)?;
        let quest = post(db, officer, definition.clone())?;
        accepting.finish(db, officer, quest)
    })
}

fn post(db: &mut Db, officer: &May<Quests>, definition: QuestDefinition) -> Result<Quest> {
    let mut quest = store::quest::insert(db, officer.guild, definition)?;
    apply_options(db, officer, None, &mut quest)?;
    emit_event(db, officer, &quest, Event::QuestCreated)?;
    Ok(quest)
}

/// For a quest whose definition has just been written.
fn apply_options(db: &mut Db, officer: &Caller, before: Option<&Quest>, quest: &mut Quest) -> Result<()> {
    let faults = options::apply_options(db, officer, &[(before, quest.id, &quest.definition)])?;
    refuse_any(faults.into_iter().map(|(_, fault)| fault))?;
    if !quest.has_seats() {
        quest.signed_up = 0;
    }
    Ok(store::quest::load_names(db, officer.guild, std::slice::from_mut(quest))?)
}

fn emit_event(db: &mut Db, officer: &Caller, quest: &Quest, event: fn(QuestEvent) -> Event) -> Result<()> {
    let ids = store::quest::external_ids(db, officer.guild, quest)?;
    emit(db, officer, event(QuestEvent::new(quest, &ids)))
}

pub(super) fn emit_edit(db: &mut Db, officer: &Caller, before: QuestDefinition, quest: &Quest) -> Result<()> {
    let hunters = match quest.lifecycle.state {
        QuestState::Available if quest.signed_up > 0 => {
            store::quest::sign_up::of(db, officer.guild, quest.clone())?.hunters.iter().map(|one| one.id.0).collect()
        }
        state if state.is_held() => quest.lifecycle.hunters.iter().map(|one| one.id.0).collect(),
        _ => Vec::new(),
    };
    let edit = Some(Box::new(QuestEdit { before, after: quest.definition.clone(), hunters }));
    let ids = store::quest::external_ids(db, officer.guild, quest)?;
    emit(db, officer, Event::QuestUpdated(QuestEvent { edit, ..QuestEvent::new(quest, &ids) }))
}

/// Without `read`, a quest exists only while it is available or one's own, or if it has seats. A window
/// hides it from players.
pub fn get(db: &mut Db, caller: &Caller, id: QuestId) -> Result<Quest> {
    let (held, _) = load(db, caller, id)?;
    let is_listed = held.quest.lifecycle.state == QuestState::Available || held.quest.has_seats();
    let is_public = is_listed && !window::is_hidden_from(db, caller, &held.quest)?;
    if is_public || caller.has(Permission::Read) || is_own(db, caller, &held)? {
        return Ok(held.quest);
    }
    Err(Error::not_found("quest", id))
}

/// For anyone, if the guild shows its board. Otherwise the answer is the same as for an unknown guild.
pub fn public_board(db: &mut Db, slug: &str, window: Window) -> Result<(Guild, Rules, Page<Quest>)> {
    let found = super::guild::id_of(db, Some(slug))?.map(|id| store::guild::get(db, id)).transpose()?;
    let hidden = || Code::NotFound.because("No guild shows a public board at this address.");
    let guild = found.filter(|guild| guild.public_board).ok_or_else(hidden)?;
    let rules = store::guild::rulebook::current(db, guild.id)?;
    let board = QuestFilter { state: Some(QuestState::Available), only_open: true, ..QuestFilter::default() };
    let page = list::list(db, guild.id, &rules, &board, window)?;
    Ok((guild, rules, page))
}

/// Each quest with this hunter's share of it.
pub fn of_hunter(
    db: &mut Db,
    who: &SelfOr<Read>,
    holding: Holding,
    order: Order,
    window: Window,
) -> Result<Page<(Quest, Coppers)>> {
    let (candidate, _) = recommendations::load_candidate(db, who, who.hunter())?;
    let (guild, rules, party) = (who.guild, who.rules(), candidate.party.as_ref().map(|party| party.id));
    let unpaid = match holding {
        Holding::Completed => {
            return Ok(list::completed_by_hunter(db, guild, rules, candidate.id, None, order, window)?);
        }
        Holding::Automatic => automatic(db, who, order, window)?,
        Holding::Held => list::held(db, guild, rules, Some(candidate.id), party, order, window)?,
        Holding::SignedUp => list::signed_up(db, guild, rules, candidate.id, order, window)?,
    };
    Ok(unpaid.map(|quest| {
        let going = match holding {
            Holding::SignedUp => quest.signed_up.min(quest.max_hunters()),
            _ => count(&quest.lifecycle.hunters),
        };
        let (share, _) = split(quest.reward(), going);
        (quest, share)
    }))
}

fn automatic(db: &mut Db, caller: &Caller, order: Order, window: Window) -> Result<Page<Quest>> {
    let (after, before) = window.between(order);
    let mut ids = store::quest::automatic::ids(db, caller.guild, None)?;
    ids.retain(|id| id.0 > after && id.0 < before);
    if order == Order::Desc {
        ids.reverse();
    }
    let Page { items, next } = window.page(ids, |id| Key::id(id.0));
    Ok(Page { items: store::quest::automatic::find(db, caller.guild, caller.rules(), items)?, next })
}

/// A completed quest belongs to the hunters whom it paid, so a member sees none from before they joined.
pub fn of_party(db: &mut Db, caller: &Caller, id: PartyId, holding: Holding, window: Window) -> Result<Page<Quest>> {
    let party = store::people::party::find(db, caller.guild, caller.rules(), id)?;
    let party = party.ok_or_else(|| Error::not_found("party", id))?;
    let member = match caller.own_hunter().filter(|hunter| party.member_ids().contains(hunter)) {
        _ if caller.has(Permission::Read) => None,
        Some(member) => Some(member),
        None => return Err(caller.lacks(Permission::Read, "list the quests of a party that they are not in")),
    };
    Ok(match (holding, member) {
        (Holding::Held, _) => list::held(db, caller.guild, caller.rules(), None, Some(id), Order::Asc, window),
        (Holding::SignedUp | Holding::Automatic, _) => {
            return Err(FieldError::new("state", "must be held or completed for a party").into());
        }
        (Holding::Completed, Some(member)) => {
            list::completed_by_hunter(db, caller.guild, caller.rules(), member, Some(id), Order::Asc, window)
                .map(|page| page.map(|(quest, _)| quest))
        }
        (Holding::Completed, None) => list::completed_by_party(db, caller.guild, caller.rules(), id, window),
    }?)
}

pub fn update(
    db: &mut Db,
    officer: &May<Quests>,
    id: QuestId,
    changes: &QuestChanges,
    if_match: Precondition<Quest>,
) -> Result<Quest> {
    in_transaction(db, officer, |db| {
        if changes.may_change_conditions() {
            store::quest::conditions::lock(db, officer.guild)?;
        }
        let before = lock(db, officer, id, if_match)?;
        let mut quest = Quest { definition: before.edited(changes)?, ..before.clone() };
        if let Some(refusal) = options::excluded_sign_ups(db, officer.guild, &before, &quest.definition)? {
            return Err(refusal.into());
        }
        let due = window::take_due(db, officer.guild, &before)?;
        store::quest::window::keeping_due(db, officer.guild, vec![id], |db| {
            store::quest::update(db, officer.guild, id, &quest.definition)
        })?;
        store::spreadsheet::former_keys::remember_quest(
            db,
            officer.guild,
            &before,
            Some(&quest.definition.external_id),
        )?;
        apply_options(db, officer, Some(&before), &mut quest)?;
        emit_without_actor(db, officer.guild, officer.rules(), due)?;
        let was_hidden = before.is_hidden();
        emit_edit(db, officer, before.definition, &quest)?;
        if quest.is_hidden() != was_hidden {
            emit(db, officer, window::announcement(&quest, was_hidden))?;
        }
        Ok(quest)
    })
}

pub fn delete(db: &mut Db, officer: &May<Quests>, id: QuestId, if_match: Precondition<Quest>) -> Result<()> {
    in_transaction(db, officer, |db| {
        let quest = lock(db, officer, id, if_match)?;
        if quest.lifecycle.state == QuestState::Completed {
            officer.require(Permission::Rewards, "delete a completed quest")?;
        }
        quest.check_deletable()?;
        let is_awaited = quest.signed_up > 0 && quest.lifecycle.state == QuestState::Available;
        let sign_ups = is_awaited.then(|| store::quest::sign_up::of(db, officer.guild, quest.clone())).transpose()?;
        options::check_not_required(db, officer, &quest)?;
        options::prepare_deletion(db, officer.guild, &quest)?;
        let due = window::take_due(db, officer.guild, &quest)?;
        store::quest::delete(db, officer.guild, id)?;
        store::spreadsheet::former_keys::remember_quest(db, officer.guild, &quest, None)?;
        emit_without_actor(db, officer.guild, officer.rules(), due)?;
        match sign_ups {
            Some(sign_ups) => emit_all(db, officer, sign_ups.deleted()),
            None => emit_event(db, officer, &quest, Event::QuestDeleted),
        }
    })
}

fn lock(db: &mut Db, officer: &May<Quests>, id: QuestId, if_match: Precondition<Quest>) -> Result<Quest> {
    let quest =
        store::quest::lock(db, officer.guild, officer.rules(), id)?.ok_or_else(|| Error::not_found("quest", id))?;
    if_match(Some(&quest))?;
    Ok(quest)
}
