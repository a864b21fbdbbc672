//! Reports of progress on tasks: one query, one decision for every quest concerned, and one write.

use crate::{
    domain::{
        change_set::ChangeSet,
        error::FieldError,
        event::{Event, QuestEvent},
        quest::{Quest, options::TaskCount, tasks::Advance},
        types::{ids::UserId, text::TaskKey},
    },
    service::{
        Db, Result,
        auth::access::{May, need::Rewards},
        error::{NO_HUNTER, refuse_any},
        write::Decision,
    },
    store::{self, quest::lifecycle::Report},
};

/// Gives every taken quest with this task that any of them holds.
pub fn report(
    db: &mut Db,
    officer: &May<Rewards>,
    named: &[UserId],
    key: &TaskKey,
    amount: TaskCount,
) -> Result<Decision<Vec<Quest>>> {
    let (guild, rules) = (officer.guild, officer.rules());
    let Report { hunters, quests, sender, now } =
        store::quest::lifecycle::report(db, guild, &rules, officer.other_sender(), named)?;
    let unknown = named.iter().enumerate().filter(|(_, id)| !hunters.contains_key(id));
    refuse_any(unknown.map(|(place, _)| FieldError::new(format!("hunter_ids.{place}"), NO_HUNTER)))?;
    hunters.iter().try_for_each(|(hunter, player)| officer.check_impartial(Some(*hunter), *player))?;

    let (mut outcome, mut answer) = (ChangeSet::default(), Vec::new());
    for mut quest in quests {
        let Some(advance) = quest.advance(key, amount, now) else { continue };
        // Naming only a companion would advance an officer's own quest all the same.
        for companion in quest.progress.hunters.iter().filter(|goer| !hunters.contains_key(&goer.id)) {
            officer.check_impartial_to(db, companion.id)?;
        }
        if advance == Advance::Finished && quest.run.is_some() && quest.progress.due_at.is_some() {
            // Full tasks are paid even past the deadline, when a take may have found them unfinished and given another run.
            let history = store::quest::conditions::history_of_holders(db, guild, &quest)?;
            if quest.progress.is_overdue(history.read_at) {
                continue;
            }
            let mut guards = history.version_guards(quest.progress.hunters.iter().map(|goer| goer.id));
            guards.retain(|guard| outcome.hunters.iter().all(|other| other.id != guard.id));
            outcome.hunters.append(&mut guards);
        }
        if advance == Advance::Finished {
            let ids = store::quest::external_ids(db, guild, &quest)?;
            outcome.events.push(Event::QuestTasksFinished(QuestEvent::new(&quest, &ids)));
        }
        outcome.advanced.extend((advance != Advance::WasFull).then(|| quest.clone()));
        answer.push(quest);
    }
    // Only an event needs an actor.
    let actor = (!outcome.events.is_empty()).then(|| officer.actor(db, &[sender])).transpose()?;
    Ok(Decision { guild, rules: rules.clone(), actor, outcome, answer })
}
