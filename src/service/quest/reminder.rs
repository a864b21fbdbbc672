//! The reminders a day and an hour before a session.

use crate::{
    domain::{
        event::{Event, QuestEvent},
        quest::state::QuestState,
        types::ids::{GuildId, QuestId},
    },
    service::{Db, Result, event::emit_without_actor, write::write},
    store::{
        self,
        quest::reminder::{self, Reminder},
    },
};

/// Writes a batch of the reminders that are due, and returns its size. Several servers may do this at once. A
/// rescheduled session gets its reminders again.
pub fn remind_due(db: &mut Db) -> Result<usize> {
    let mut written = 0;
    for reminder in [Reminder::DayBefore, Reminder::HourBefore] {
        for (guild, id) in reminder::due(db, reminder, 50)? {
            write(db, |db| remind(db, reminder, guild, id))?;
            written += 1;
        }
    }
    Ok(written)
}

fn remind(db: &mut Db, reminder: Reminder, guild: GuildId, id: QuestId) -> Result<()> {
    let rules = store::guild::rulebook::hold_current(db, guild)?;
    let is_ours = reminder::claim(db, reminder, guild, id)?;
    let Some(quest) = store::quest::find(db, guild, &rules, id)?.filter(|_| is_ours) else { return Ok(()) };
    let data = match quest.lifecycle.state {
        QuestState::Available => {
            let sign_ups = store::quest::sign_up::of(db, guild, quest)?;
            sign_ups.event_with(sign_ups.seated())
        }
        _ => QuestEvent::new(&quest, &store::quest::external_ids(db, guild, &quest)?),
    };
    let event = match reminder {
        Reminder::DayBefore if data.hunters.is_empty() && data.host.is_none() => return Ok(()),
        Reminder::DayBefore => Event::QuestReminder(data),
        Reminder::HourBefore => Event::QuestStarting(data),
    };
    emit_without_actor(db, guild, &rules, vec![event])
}
