//! Who sees a quest outside its window, and announcing that one has opened or closed.

use crate::{
    domain::{
        auth::permission::Permission,
        event::{Event, ExternalIds, QuestEvent},
        quest::{Quest, state::QuestState},
        types::ids::{GuildId, QuestId},
    },
    service::{Db, Result, auth::access::Caller, event::emit_without_actor, write::write},
    store::{self, quest::window},
};

pub(super) fn sees_outside_window(caller: &Caller) -> bool {
    [Permission::Read, Permission::Quests, Permission::Review].into_iter().any(|permission| caller.has(permission))
}

/// A session stays visible to its host, and to those who signed up while it was open.
pub(super) fn is_hidden_from(db: &mut Db, caller: &Caller, quest: &Quest) -> Result<bool> {
    if !quest.is_hidden() || sees_outside_window(caller) {
        return Ok(false);
    }
    let Some(hunter) = caller.own_hunter().filter(|_| quest.has_seats()) else { return Ok(true) };
    Ok(quest.host_id() != Some(hunter)
        && store::quest::sign_up::of(db, caller.guild, quest.clone())?.place_of(hunter).is_none())
}

/// The event that tells everyone whether an available quest is open.
pub(super) fn announcement(quest: &Quest, is_open: bool) -> Event {
    let data = QuestEvent { is_hidden: false, ..QuestEvent::new(quest, &ExternalIds::default()) };
    if is_open { Event::QuestOpened(data) } else { Event::QuestClosed(data) }
}

/// Writes a batch of the events for quests that have opened or closed, and returns its size. Several servers may do
/// this at once.
pub fn announce_due(db: &mut Db) -> Result<usize> {
    let due = window::to_announce(db, 50)?;
    due.iter().try_for_each(|&(guild, id)| write(db, |db| announce(db, guild, id)))?;
    Ok(due.len())
}

fn announce(db: &mut Db, guild: GuildId, id: QuestId) -> Result<()> {
    let rules = store::guild::rulebook::hold_current(db, guild)?;
    let Some(quest) = store::quest::lock(db, guild, &rules, id)? else { return Ok(()) };
    let now = store::db::now(db)?;
    let events = take_due(db, guild, &Quest { read_at: now, ..quest })?;
    emit_without_actor(db, guild, &rules, events)
}

/// The announcement that was due when a locked quest was read, if any. The caller must write it.
pub(super) fn take_due(db: &mut Db, guild: GuildId, quest: &Quest) -> Result<Vec<Event>> {
    let (times, now) = (quest.options().window(), quest.read_at);
    let is_due = quest.lifecycle.state == QuestState::Available
        && window::mark_announced(db, guild, quest.id, now, times.next_change(now))?;
    Ok(Vec::from_iter(is_due.then(|| announcement(quest, times.is_open(now)))))
}
