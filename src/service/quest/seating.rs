//! Giving out a session's seats, on request or when its time for that has come.

use super::{host::check_host_or_review, sign_up};
use crate::{
    domain::{
        event::Event,
        quest::{Quest, sign_up::SignUps},
        types::ids::{GuildId, QuestId, UserId},
    },
    service::{
        Db, Result,
        auth::access::Caller,
        event::emit_without_actor,
        write::{Precondition, emit_all, in_transaction, write},
    },
    store::{self, quest::seating},
};

pub fn seat(
    db: &mut Db,
    caller: &Caller,
    id: QuestId,
    chosen: Option<&[UserId]>,
    if_match: Precondition<Quest>,
) -> Result<Quest> {
    in_transaction(db, caller, |db| {
        let mut sign_ups = sign_up::lock(db, caller, id)?;
        check_host_or_review(caller, &sign_ups.quest, "give out the seats of")?;
        if_match(Some(&sign_ups.quest))?;
        let events = give_seats(db, caller.guild, &mut sign_ups, chosen)?;
        emit_all(db, caller, events)?;
        Ok(sign_ups.quest)
    })
}

/// The quest must be locked.
fn give_seats(db: &mut Db, guild: GuildId, sign_ups: &mut SignUps, chosen: Option<&[UserId]>) -> Result<Vec<Event>> {
    let arrivals = seating::arrivals(db, guild, sign_ups.quest.id)?;
    let events = sign_ups.give_seats(chosen, &arrivals, &seating::last_played(db, guild)?)?;
    seating::save(db, guild, sign_ups)?;
    Ok(events)
}

/// Seats a batch of the sessions whose `seating_at` has come, and returns its size. Several servers may do this at once.
pub fn seat_due(db: &mut Db) -> Result<usize> {
    let due = seating::due(db, 50)?;
    for &(guild, id) in &due {
        write(db, |db| {
            let rules = store::guild::rulebook::hold_current(db, guild)?;
            let is_due = seating::lock_if_due(db, guild, id)?;
            let Some(quest) = store::quest::find(db, guild, &rules, id)?.filter(|_| is_due) else { return Ok(()) };
            let mut sign_ups = store::quest::sign_up::of(db, guild, quest)?;
            let events = give_seats(db, guild, &mut sign_ups, None)?;
            emit_without_actor(db, guild, &rules, events)
        })?;
    }
    Ok(due.len())
}
