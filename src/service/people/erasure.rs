//! Erasing a hunter and their characters.
//!
//! One short transaction deletes them and records the erasure. Their history is then rewritten in batches, while the
//! guild plays on. That part can be repeated, so after a crash a background job starts it again.

use super::{authorization::check_may_be_removed, hunter, party, suspension};
use crate::{
    domain::{
        auth::permission::Permission,
        change_set::ChangeSet,
        economy::{ledger::Account, money::MAX_BALANCE},
        event::{Event, HunterRef, PartyEvent},
        people::{
            erasure::{ERASED_NAME, Eraser},
            hunter::Hunter,
        },
        quest::state::{TakenBy, TakerKind},
        types::{
            ids::{GuildId, UserId},
            text::Name,
            value::count,
        },
    },
    service::{
        Db, Error, Result,
        auth::{
            access::{Caller, May, SignedInUser, forbidden, need::Roster},
            sign_in::Checked,
        },
        context::AppContext,
        write::{Precondition, commit_changes, emit, retry_on_conflict, write},
    },
    store::{
        self,
        apply::apply,
        people::erasure::{self, history},
        quest::lifecycle::QuestKey,
    },
};

/// Also erases a hunter who was deleted before.
pub fn erase(
    db: &mut Db,
    context: &AppContext,
    officer: &May<Roster>,
    id: UserId,
    if_match: Precondition<Hunter>,
) -> Result<()> {
    if officer.own_hunter().is_some() {
        return Err(forbidden("Only the Guild Master or an API key may erase another hunter."));
    }
    officer.require(Permission::Act, "erase a hunter")?;
    run(db, context, officer, id, &|hunter| {
        if_match(hunter)?;
        hunter.map_or(Ok(()), |hunter| check_may_be_removed(officer, hunter, "erase"))
    })
}

pub fn erase_own(
    db: &mut Db,
    context: &AppContext,
    person: &SignedInUser,
    password: &Checked,
    if_match: Precondition<Hunter>,
) -> Result<()> {
    let id = Caller::clone(person).player()?.hunter();
    password.confirm(db)?;
    run(db, context, person, id, &|hunter| Ok(if_match(hunter)?))
}

/// Finishes an erasure that was interrupted, and returns how many.
pub fn resume(db: &mut Db) -> Result<usize> {
    erasure::abandoned(db)?.map_or(Ok(0), |(guild, id)| rewrite_history(db, guild, id).map(|()| 1))
}

fn run(
    db: &mut Db,
    context: &AppContext,
    caller: &Caller,
    id: UserId,
    check: &dyn Fn(Option<&Hunter>) -> Result<()>,
) -> Result<()> {
    let guild = caller.guild;
    let find = |db: &mut Db| store::people::hunter::find(db, guild, caller.rules(), id);
    if find(db)?.is_none() {
        store::event::sequence(db)?;
        if !erasure::is_deleted_but_not_erased(db, guild, id)? {
            return Err(Error::not_found("hunter", id));
        }
    }
    let work = |db: &mut Db| {
        // The guild's other writes pause. So none can hold a quest back, or write a name that it read before this.
        store::spreadsheet::lock_imports(db, guild)?;
        store::guild::rulebook::lock(db, guild)?;
        check(find(db)?.as_ref())?;
        begin(db, caller, id)
    };
    context.auth_cache.invalidate_after(|| write(db, work))?;
    rewrite_history(db, guild, id)
}

fn begin(db: &mut Db, caller: &Caller, id: UserId) -> Result<()> {
    let guild = caller.guild;
    let hunters = erasure::with_characters(db, guild, id)?;
    if !erasure::begin(db, guild, id, &hunters)? {
        return Ok(());
    }
    // Read now, since it may be the hunter.
    let actor = caller.actor(db, &[])?;
    let name = Name::stored(ERASED_NAME);
    let remaining = store::people::hunter::find_all(db, guild, caller.rules(), &hunters)?;
    for Hunter { id, .. } in remaining {
        store::quest::rename_holder(db, guild, &TakenBy { kind: TakerKind::Hunter, id: id.0, name: name.clone() })?;
        release_quests(db, caller, id)?;
        suspension::close_offers(db, caller, id)?;
        let hunter = hunter::find(db, caller, id)?;
        leave_party(db, caller, &hunter)?;
        let fits = store::economy::ledger::treasury(db, guild)?.0 + hunter.money.0 <= MAX_BALANCE;
        hunter::remove(db, caller, &hunter, if fits { Account::Treasury } else { Account::World })?;
    }
    let events = hunters.iter().map(|id| Event::HunterErased(HunterRef::new(*id, &name, &None).into())).collect();
    apply(db, guild, Some(caller.rules()), Some(&actor), &ChangeSet { events, ..ChangeSet::default() }, None)?;
    Ok(())
}

fn release_quests(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    for quest in erasure::held_quests(db, caller.guild, hunter)? {
        let key = QuestKey { quest, sender: None };
        if let Some((held, _)) = store::quest::lifecycle::load_held(db, caller.guild, caller.rules(), key)? {
            commit_changes(db, caller, &held.abandon()?.0)?;
        }
    }
    Ok(())
}

/// A party that is left too small is disbanded.
fn leave_party(db: &mut Db, caller: &Caller, hunter: &Hunter) -> Result<()> {
    let Some(membership) = &hunter.party else { return Ok(()) };
    let mut party = party::lock(db, caller, membership.id)?;
    if count(&party.members) <= caller.rules().party.min_members {
        return party::disband(db, caller, &party);
    }
    let before = party.clone();
    party.members.retain(|member| member.id != hunter.id);
    store::people::party::set_members(db, caller.guild, party.id, &party.member_ids())?;
    emit(db, caller, Event::PartyUpdated(PartyEvent::changed(&before, &party)))
}

fn rewrite_history(db: &mut Db, guild: GuildId, id: UserId) -> Result<()> {
    let Some(mut traces) = erasure::lease(db, guild, id)? else { return Ok(()) };
    store::event::sequence(db)?;
    let tables = history::tables(db)?;
    for table in &tables {
        table.learn(db, guild, &mut traces)?;
    }
    let shared = erasure::shared_names(db, guild, &traces)?;
    let guilds_words = erasure::guilds_words(db, guild, &traces)?;
    let eraser = Eraser::new(traces, &shared, &guilds_words).map_err(Error::internal)?;
    erasure::remember(db, guild, id, &eraser.traces)?;

    retry_on_conflict(db, |db| Ok(erasure::erase_unlinked(db, guild, &eraser)?))?;
    for table in &tables {
        while !retry_on_conflict(db, |db| Ok(table.erase(db, guild, &eraser)?))? {}
    }
    Ok(erasure::finish(db, guild, id)?)
}
