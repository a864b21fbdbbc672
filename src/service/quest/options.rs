//! Checks a quest's options against the rest of the guild, when it is posted, edited or imported.

use std::collections::BTreeSet;

use super::{
    counter::{self, CountingEdit},
    window::sees_outside_window,
};
use crate::{
    domain::{
        error::{Code, FieldError, Refusal},
        quest::{
            Quest, QuestDefinition,
            history::{check_conditional_count, circle_through},
            options::{QuestOptions, Seating},
            state::QuestState,
        },
        types::ids::{GuildId, QuestId},
    },
    service::{Db, Result, auth::access::Caller, error::NO_HUNTER, write::emit_all},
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
        before: *before,
        old: before.map_or(&plain, Quest::options),
        new: &definition.terms.options,
    });
    let changes = Vec::from_iter(changes.filter(|change| change.old != change.new));
    let mut faults = unknown_items(db, officer.guild, &changes)?;
    faults.extend(unknown_hosts(db, officer.guild, &changes)?);
    faults.extend(link_chains(db, officer, &changes)?);
    if !faults.is_empty() {
        return Ok(faults);
    }
    if changes.iter().any(|change| change.new.is_conditional() && !change.old.is_conditional()) {
        conditions::lock(db, officer.guild)?;
        check_conditional_count(conditions::count(db, officer.guild)?)?;
    }
    let counting = changes.iter().filter(|change| change.old.counting_terms() != change.new.counting_terms());
    let (places, edits): (Vec<_>, Vec<_>) =
        counting.map(|&ChangedOptions { place, id, old, new, .. }| (place, CountingEdit { id, old, new })).unzip();
    let loops = counter::follow_edits(db, officer, &edits)?;
    faults.extend(loops.into_iter().filter_map(|(index, fault)| Some((*places.get(index)?, fault))));
    changes.iter().try_for_each(|change| follow_session_edit(db, officer, change))?;
    Ok(faults)
}

struct ChangedOptions<'a> {
    place: usize,
    id: QuestId,
    before: Option<&'a Quest>,
    old: &'a QuestOptions,
    new: &'a QuestOptions,
}

fn unknown_items(db: &mut Db, guild: GuildId, changes: &[ChangedOptions]) -> Result<Vec<(usize, FieldError)>> {
    let items = BTreeSet::from_iter(changes.iter().flat_map(|change| change.new.items()));
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let catalog = store::economy::item::hold(db, guild, &Vec::from_iter(items))?;
    let mut faults = Vec::new();
    for change in changes {
        faults.extend(catalog.unknown("loot", &change.new.loot).map(|fault| (change.place, fault)));
        for (index, bonus) in change.new.streak_bonus.iter().enumerate() {
            let path = format!("streak_bonus.{index}.loot");
            faults.extend(catalog.unknown(&path, &bonus.loot).map(|fault| (change.place, fault)));
        }
    }
    Ok(faults)
}

fn link_chains(db: &mut Db, officer: &Caller, changes: &[ChangedOptions]) -> Result<Vec<(usize, FieldError)>> {
    let guild = officer.guild;
    let linked = Vec::from_iter(changes.iter().filter(|change| change.new.requires != change.old.requires));
    let required = Vec::from_iter(BTreeSet::from_iter(linked.iter().flat_map(|change| change.new.requires.to_vec())));
    if required.is_empty() {
        return Ok(Vec::new());
    }
    conditions::lock(db, guild)?;
    let is_run = conditions::hold(db, guild, &required)?;
    let mut cancelled = BTreeSet::new();
    for id in &required {
        let found = store::quest::find(db, guild, officer.rules(), *id)?;
        cancelled.extend(found.filter(|quest| quest.lifecycle.state == QuestState::Cancelled).map(|quest| quest.id));
    }
    let chains = conditions::chains(db, guild, &Vec::from_iter(linked.iter().map(|change| change.id)))?;
    let mut faults = Vec::new();
    for change in linked {
        let circle = circle_through(change.id, &chains);
        for (place, quest) in change.new.requires.iter().enumerate() {
            let fault = match is_run.get(quest) {
                None => "names no quest of this guild",
                Some(true) => "names a run; name its repeatable quest",
                Some(false) if cancelled.contains(quest) => "names a cancelled session, which nobody can complete",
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

fn unknown_hosts(db: &mut Db, guild: GuildId, changes: &[ChangedOptions]) -> Result<Vec<(usize, FieldError)>> {
    let named = changes.iter().filter(|change| change.new.host_id != change.old.host_id);
    let named = Vec::from_iter(named.filter_map(|change| Some((change.place, change.new.host_id?))));
    let found = store::quest::host::find(db, guild, named.iter().map(|(_, id)| *id))?;
    let unknown = named.into_iter().filter(|(_, id)| !found.contains_key(id));
    Ok(unknown.map(|(place, _)| (place, FieldError::new("host_id", NO_HUNTER))).collect())
}

/// Why a session cannot have this definition, if its power range would exclude someone who has signed up.
pub(in crate::service) fn excluded_sign_ups(
    db: &mut Db,
    guild: GuildId,
    before: &Quest,
    definition: &QuestDefinition,
) -> Result<Option<Refusal>> {
    if before.signed_up == 0 || definition.terms.options.seats.is_none() {
        return Ok(None);
    }
    Ok(store::quest::sign_up::of(db, guild, before.clone())?.check_nobody_excluded(definition).err())
}

/// Announces a session's move and who has gained or lost a seat, and ends the list of one that no longer has seats.
fn follow_session_edit(db: &mut Db, officer: &Caller, change: &ChangedOptions) -> Result<()> {
    let Some(before) = change.before.filter(|quest| quest.has_seats()) else { return Ok(()) };
    if change.new.seating == Seating::FirstCome && before.seats_given.is_some() {
        store::quest::seating::set_seats_given(db, officer.guild, change.id, None)?;
    }
    let events = super::sign_up::lock(db, officer, change.id)?.edited_from(before);
    if change.new.seats.is_none() {
        store::quest::sign_up::remove(db, officer.guild, change.id, None)?;
    }
    emit_all(db, officer, events)
}

/// Refuses to delete or cancel a locked quest that an unfinished one requires, since nobody could then take that one.
pub(super) fn check_not_required(db: &mut Db, caller: &Caller, quest: &Quest) -> Result<()> {
    if quest.is_required
        && let Some(title) = conditions::requiring(db, caller.guild, quest.id)?
    {
        // A host may be a player, who must not learn the title of a quest that has yet to open.
        let detail = match sees_outside_window(caller) {
            true => format!("\"{title}\" requires this quest. Change or delete that one first."),
            false => "Another quest requires this one. Ask an officer to change that one first.".into(),
        };
        return Err(Code::QuestRequired.because(detail).into());
    }
    Ok(())
}

/// Removes the sign-ups and completions of a locked quest that is about to be deleted.
pub(super) fn prepare_deletion(db: &mut Db, guild: GuildId, quest: &Quest) -> Result<()> {
    if quest.has_seats() {
        store::quest::sign_up::remove(db, guild, quest.id, None)?;
    }
    Ok(conditions::forget(db, guild, quest.id)?)
}
