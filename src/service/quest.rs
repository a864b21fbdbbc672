//! Posting, reading, editing and deleting quests.

use super::{
    Db, Error, Order, Page, Result, Window,
    access::{
        Caller, Confidant, May, lacks,
        need::{Quests, Read},
    },
    advice, party,
    progress::{is_own, load},
    write::{Precondition, announce, manage},
};
pub use crate::store::quest_list::QuestFilter;
use crate::{
    rules::{
        event::Event,
        guild::Guild,
        ids::{PartyId, QuestId},
        money::Coppers,
        permission::Permission,
        progress::{QuestState, TakerKind},
        quest::{NewQuest, Quest, QuestChanges},
        refusal::{Code, FieldError},
        reward::split,
        rulebook::Rank,
        rulebook::Rules,
        taking::Mode,
        text::ExternalId,
        value::word_enum,
    },
    store::{self, quest_list},
};

word_enum! {
    /// Which of a hunter's or party's quests to list.
    Holding { Held = "held", Completed = "completed" }
}

/// Unique across guilds, so that an export imports elsewhere; rising with time, which keeps its index compact.
pub(super) fn generate_external_id() -> ExternalId {
    ExternalId::stored(&format!("q-{:x}-{:08x}", chrono::Utc::now().timestamp_micros(), rand::random::<u32>()))
}

pub fn create(db: &mut Db, officer: &May<Quests>, new: &NewQuest) -> Result<Quest> {
    let notice = new.clone().into_notice(generate_external_id, officer.rules())?;
    manage(db, officer, |db| {
        let quest = store::quest::insert(db, officer.guild, notice.clone())?;
        announce(db, officer, Event::QuestCreated((&quest).into()))?;
        Ok(quest)
    })
}

/// Without `read`, a quest exists only while it is available or one's own.
pub fn get(db: &mut Db, caller: &Caller, id: QuestId) -> Result<Quest> {
    let (scene, _) = load(db, caller, id)?;
    let is_public = scene.quest.progress.state == QuestState::Available;
    if is_public || caller.has(Permission::Read) || is_own(db, caller, &scene)? {
        return Ok(scene.quest);
    }
    Err(Error::not_found("quest", id))
}

/// Narrows a filter to the ranks that the caller is strong enough for, alone or with their party.
pub fn keep_within_reach(db: &mut Db, caller: &Caller, filter: &mut QuestFilter) -> Result<()> {
    let hunter = caller.own_hunter().ok_or_else(|| FieldError::new("within_reach", "is only for a hunter"))?;
    let (taker, earlier) = advice::taker(db, caller, hunter)?;
    let is_wanted =
        |rank: &Rank| filter.ranks.as_ref().is_none_or(|ranks| ranks.iter().any(|of| of.key() == rank.key()));
    let ranks = caller.rules().all_ranks().chain(earlier).filter(is_wanted);
    let (within, beyond) = ranks.partition(|rank| taker.can_reach(rank));
    (filter.ranks, filter.except) = (Some(within), beyond);
    Ok(())
}

pub fn list(db: &mut Db, caller: &Caller, filter: &QuestFilter, window: Window) -> Result<Page<Quest>> {
    if filter.state != Some(QuestState::Available) && !caller.has(Permission::Read) {
        return Err(lacks(Permission::Read, "list quests off the board; a hunter's own are under /hunters/me/quests"));
    }
    Ok(quest_list::list(db, caller.guild, caller.rules(), filter, window)?)
}

/// For anyone, if the guild shows its board. One that does not is as one that does not exist.
pub fn public_board(db: &mut Db, slug: &str, window: Window) -> Result<(Guild, Rules, Page<Quest>)> {
    let found = super::guild::id_of(db, Some(slug))?.map(|id| store::guild::get(db, id)).transpose()?;
    let hidden = || Code::NotFound.because("No guild shows a public board at this address.");
    let guild = found.filter(|guild| guild.public_board).ok_or_else(hidden)?;
    let rules = store::rulebook::current(db, guild.id)?;
    let board = QuestFilter { state: Some(QuestState::Available), ..QuestFilter::default() };
    let page = quest_list::list(db, guild.id, rules, &board, window)?;
    Ok((guild, rules, page))
}

/// Each quest with this hunter's share of it.
pub fn of_hunter(
    db: &mut Db,
    who: &Confidant<Read>,
    holding: Holding,
    order: Order,
    window: Window,
) -> Result<Page<(Quest, Coppers)>> {
    let (taker, _) = advice::taker(db, who, who.hunter())?;
    if holding == Holding::Completed {
        return Ok(quest_list::went_on(db, who.guild, who.rules(), taker.id, None, order, window)?);
    }
    let held = quest_list::held(
        db,
        who.guild,
        who.rules(),
        Some(taker.id),
        taker.party.as_ref().map(|party| party.id),
        order,
        window,
    )?;
    Ok(held.map(|quest| {
        let is_solo = quest.progress.taken_by.as_ref().is_some_and(|by| by.kind == TakerKind::Hunter);
        let team = taker.team(if is_solo { Mode::Solo } else { Mode::Party });
        let (share, _) = split(quest.reward(), team.map_or(1, |team| team.hunters));
        (quest, share)
    }))
}

/// A completed quest belongs to the hunters whom it paid, so a member sees none from before they joined.
pub fn of_party(db: &mut Db, caller: &Caller, id: PartyId, holding: Holding, window: Window) -> Result<Page<Quest>> {
    let party = party::get(db, caller, id)?;
    let member = match caller.own_hunter().filter(|hunter| party.member_ids().contains(hunter)) {
        _ if caller.has(Permission::Read) => None,
        Some(member) => Some(member),
        None => return Err(lacks(Permission::Read, "list the quests of a party that they are not in")),
    };
    Ok(match (holding, member) {
        (Holding::Held, _) => quest_list::held(db, caller.guild, caller.rules(), None, Some(id), Order::Asc, window),
        (Holding::Completed, Some(member)) => {
            quest_list::went_on(db, caller.guild, caller.rules(), member, Some(id), Order::Asc, window)
                .map(|page| page.map(|(quest, _)| quest))
        }
        (Holding::Completed, None) => quest_list::completed_by(db, caller.guild, caller.rules(), id, window),
    }?)
}

pub fn update(
    db: &mut Db,
    officer: &May<Quests>,
    id: QuestId,
    changes: &QuestChanges,
    precondition: Precondition<Quest>,
) -> Result<Quest> {
    manage(db, officer, |db| {
        let mut quest = lock(db, officer, id, precondition)?;
        quest.notice = quest.edited(changes)?;
        store::quest::update(db, officer.guild, id, &quest.notice)?;
        announce(db, officer, Event::QuestUpdated((&quest).into()))?;
        Ok(quest)
    })
}

pub fn delete(db: &mut Db, officer: &May<Quests>, id: QuestId, precondition: Precondition<Quest>) -> Result<()> {
    manage(db, officer, |db| {
        let quest = lock(db, officer, id, precondition)?;
        quest.may_be_deleted()?;
        store::quest::delete(db, officer.guild, id)?;
        announce(db, officer, Event::QuestDeleted((&quest).into()))
    })
}

fn lock(db: &mut Db, officer: &May<Quests>, id: QuestId, precondition: Precondition<Quest>) -> Result<Quest> {
    let quest =
        store::quest::lock(db, officer.guild, officer.rules(), id)?.ok_or_else(|| Error::not_found("quest", id))?;
    precondition(Some(&quest))?;
    Ok(quest)
}
