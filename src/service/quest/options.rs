//! Checks a quest's options against the rest of the guild, when it is posted, edited or imported.

use std::collections::BTreeSet;

use crate::{
    domain::{
        error::{Code, FieldError},
        quest::{
            Quest, QuestDefinition,
            history::{check_conditional_count, circle_through},
            options::QuestOptions,
        },
        types::ids::{GuildId, QuestId},
    },
    service::{Db, Result, auth::access::Caller, write::emit_all},
    store::{self, quest::conditions},
};

/// The quest before the write (`None` if it is new), its id, and the definition that was written.
pub type WrittenQuest<'a> = (Option<&'a Quest>, QuestId, &'a QuestDefinition);

/// Validates the definitions written in this transaction, and applies their side effects. Returns each error with its
/// quest's index; if there is one, the transaction must not commit. Plain quests cost no query.
pub(in crate::service) fn apply_options(
    db: &mut Db,
    officer: &Caller,
    posted: &[WrittenQuest],
) -> Result<Vec<(usize, FieldError)>> {
    let plain = QuestOptions::default();
    let changes = posted.iter().enumerate().map(|(place, (before, id, definition))| ChangedOptions {
        place,
        id: *id,
        old: before.map_or(&plain, Quest::options),
        new: &definition.terms.options,
    });
    let changes = Vec::from_iter(changes.filter(|change| change.old != change.new));
    let mut faults = unknown_items(db, officer.guild, &changes)?;
    faults.extend(link_chains(db, officer.guild, &changes)?);
    if !faults.is_empty() {
        return Ok(faults);
    }
    if changes.iter().any(|change| change.new.is_conditional() && !change.old.is_conditional()) {
        conditions::lock(db, officer.guild)?;
        check_conditional_count(conditions::count(db, officer.guild)?)?;
    }
    changes.iter().try_for_each(|change| reseat(db, officer, change))?;
    Ok(faults)
}

struct ChangedOptions<'a> {
    place: usize,
    id: QuestId,
    old: &'a QuestOptions,
    new: &'a QuestOptions,
}

fn unknown_items(db: &mut Db, guild: GuildId, changes: &[ChangedOptions]) -> Result<Vec<(usize, FieldError)>> {
    let items = BTreeSet::from_iter(changes.iter().flat_map(|change| change.new.loot.iter()).map(|stack| stack.item));
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let catalog = store::economy::item::hold(db, guild, &Vec::from_iter(items))?;
    let mut faults = Vec::new();
    for change in changes {
        faults.extend(catalog.unknown("loot", &change.new.loot).map(|fault| (change.place, fault)));
    }
    Ok(faults)
}

fn link_chains(db: &mut Db, guild: GuildId, changes: &[ChangedOptions]) -> Result<Vec<(usize, FieldError)>> {
    let linked = Vec::from_iter(changes.iter().filter(|change| change.new.requires != change.old.requires));
    let required = Vec::from_iter(BTreeSet::from_iter(linked.iter().flat_map(|change| change.new.requires.to_vec())));
    if required.is_empty() {
        return Ok(Vec::new());
    }
    conditions::lock(db, guild)?;
    let is_run = conditions::hold(db, guild, &required)?;
    let chains = conditions::chains(db, guild, &Vec::from_iter(linked.iter().map(|change| change.id)))?;
    let mut faults = Vec::new();
    for change in linked {
        let circle = circle_through(change.id, &chains);
        for (place, quest) in change.new.requires.iter().enumerate() {
            let fault = match is_run.get(quest) {
                None => "names no quest of this guild",
                Some(true) => "names a run; name its repeatable quest",
                Some(false) if circle == Some(place) => {
                    "would make a circle: this quest would have to come before itself"
                }
                Some(false) => continue,
            };
            faults.push((change.place, FieldError::new(format!("requires.{place}"), fault)));
        }
    }
    if faults.is_empty() {
        required.into_iter().try_for_each(|quest| conditions::mark_required(db, guild, quest))?;
    }
    Ok(faults)
}

/// Gives added seats to the waiting list, and removes the sign-ups of a quest that no longer has seats.
fn reseat(db: &mut Db, officer: &Caller, ChangedOptions { id, old, new, .. }: &ChangedOptions) -> Result<()> {
    match (old.seats, new.seats) {
        (Some(_), None) => Ok(store::quest::sign_up::remove(db, officer.guild, *id, None)?),
        (Some(before), Some(now)) if now.get() > before.get() => {
            let sign_ups = super::sign_up::lock(db, officer, *id)?;
            let events = sign_ups.seated_after(before.get()).collect();
            emit_all(db, officer, events)
        }
        _ => Ok(()),
    }
}

/// Prepares a locked quest for deletion: refuses if another requires it, and removes its sign-ups and completions.
pub(in crate::service) fn prepare_deletion(db: &mut Db, guild: GuildId, quest: &Quest) -> Result<()> {
    if quest.is_required
        && let Some(title) = conditions::requiring(db, guild, quest.id)?
    {
        let detail = format!("\"{title}\" requires this quest. Change or delete that one first.");
        return Err(Code::QuestRequired.because(detail).into());
    }
    if quest.has_seats() {
        store::quest::sign_up::remove(db, guild, quest.id, None)?;
    }
    Ok(conditions::forget(db, guild, quest.id)?)
}
