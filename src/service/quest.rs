//! Posting, reading, editing and deleting quests.

use super::{
    Db, Error, Page, Result, Window,
    access::{Caller, Confidant, Master, forbidden},
    event::announce,
    hunter, party,
    progress::is_theirs,
    write::{Precondition, write},
};
pub use crate::store::quest_list::QuestFilter;
use crate::{
    rules::{
        event::Event,
        ids::{PartyId, QuestId},
        progress::QuestState,
        quest::{NewQuest, Quest, QuestChanges},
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

pub fn create(db: &mut Db, master: &Master, new: &NewQuest) -> Result<Quest> {
    let notice = new.clone().into_notice(generate_external_id, master.rules())?;
    write(db, |db| {
        let quest = store::quest::insert(db, master.guild, notice.clone())?;
        announce(db, master, &[Event::QuestCreated((&quest).into())])?;
        Ok(quest)
    })
}

/// For a hunter, a quest exists only while it is available or theirs.
pub fn get(db: &mut Db, caller: &Caller, id: QuestId) -> Result<Quest> {
    let scene = store::progress::with_holders(db, caller.guild, id)?.ok_or_else(|| Error::not_found("quest", id))?;
    match caller.as_hunter() {
        Some(hunter)
            if scene.quest.progress.state != QuestState::Available && !is_theirs(db, caller, hunter, &scene)? =>
        {
            Err(Error::not_found("quest", id))
        }
        _ => Ok(scene.quest),
    }
}

pub fn list(db: &mut Db, caller: &Caller, filter: &QuestFilter, window: Window) -> Result<Page<Quest>> {
    if caller.as_hunter().is_some() && filter.state != Some(QuestState::Available) {
        return Err(forbidden(
            "A hunter may list only the available quests here; their own are under /hunters/me/quests.",
        ));
    }
    Ok(quest_list::list(db, caller.guild, filter, window)?)
}

pub fn of_hunter(db: &mut Db, who: &Confidant, holding: Holding, window: Window) -> Result<Page<Quest>> {
    let hunter = hunter::get(db, who)?;
    Ok(match holding {
        Holding::Held => quest_list::held(db, who.guild, Some(hunter.id), hunter.party.map(|party| party.id), window),
        Holding::Completed => quest_list::paid_to(db, who.guild, hunter.id, None, window),
    }?)
}

/// A completed quest belongs to the hunters whom it paid, so a member sees none from before they joined.
pub fn of_party(db: &mut Db, caller: &Caller, id: PartyId, holding: Holding, window: Window) -> Result<Page<Quest>> {
    let party = party::get(db, caller, id)?;
    if caller.as_hunter().is_some_and(|hunter| !party.member_ids().contains(&hunter)) {
        return Err(forbidden("A party's quests are private to its members."));
    }
    Ok(match (holding, caller.as_hunter()) {
        (Holding::Held, _) => quest_list::held(db, caller.guild, None, Some(id), window),
        (Holding::Completed, Some(member)) => quest_list::paid_to(db, caller.guild, member, Some(id), window),
        (Holding::Completed, None) => quest_list::completed_by(db, caller.guild, id, window),
    }?)
}

pub fn update(
    db: &mut Db,
    master: &Master,
    id: QuestId,
    changes: &QuestChanges,
    precondition: Precondition<Quest>,
) -> Result<Quest> {
    write(db, |db| {
        let mut quest = lock(db, master, id, precondition)?;
        quest.notice = quest.edited(changes, master.rules())?;
        store::quest::update(db, master.guild, id, &quest.notice)?;
        announce(db, master, &[Event::QuestUpdated((&quest).into())])?;
        Ok(quest)
    })
}

pub fn delete(db: &mut Db, master: &Master, id: QuestId, precondition: Precondition<Quest>) -> Result<()> {
    write(db, |db| {
        let quest = lock(db, master, id, precondition)?;
        quest.may_be_deleted()?;
        store::quest::delete(db, master.guild, id)?;
        announce(db, master, &[Event::QuestDeleted((&quest).into())])
    })
}

fn lock(db: &mut Db, master: &Master, id: QuestId, precondition: Precondition<Quest>) -> Result<Quest> {
    let quest = store::quest::lock(db, master.guild, id)?.ok_or_else(|| Error::not_found("quest", id))?;
    precondition(&quest)?;
    Ok(quest)
}
