//! Importing a roster.

use std::collections::{HashMap, HashSet};

use super::Import;
use crate::{
    domain::{
        auth::permission::Permission,
        change_set::ChangeSet,
        economy::{
            ledger::{Account, Movement, TransferKind},
            money::Coppers,
        },
        event::{HunterEdit, PartyEdit},
        guild::rulebook::PowerAndRenown,
        people::hunter::Hunter,
        quest::state::TakerKind,
        types::ids::UserId,
    },
    service::{
        Db, Result,
        auth::access::Caller,
        people::{authorization, revocation, status, suspension, void_offers},
        quest::sign_up,
        write::commit_changes,
    },
    spreadsheet::{
        Problem, Problems, Table,
        hunters::{self, HunterLine, Known, Plan, RowHunter, RowParty},
        report::SheetReport,
    },
    store::{self, spreadsheet::BATCH},
};

pub fn import(
    db: &mut Db,
    officer: &Caller,
    table: &Table,
    import: &Import,
    report: &mut SheetReport,
) -> Result<Vec<HunterEdit>> {
    let mentions = hunters::mentions(table, officer.rules());
    if !import.dry_run {
        store::db::transaction::lock_roster(db, officer.guild)?;
    }
    let known = store::spreadsheet::hunters::load(db, officer.guild, officer.rules(), &mentions)?;
    drop(mentions);
    let plan = hunters::plan(table, &known, import.row_options, officer.rules(), report)?;
    check_rights(officer, &known.hunters, &plan)?;
    let edits = edits_of(&plan, &known);
    let linked: HashMap<_, _> =
        known.hunters.iter().filter_map(|it| Some((it.id, it.profile.discord_account()?))).collect();
    let new_ids = new_external_ids(&plan, &known);
    drop(known);
    if import.dry_run {
        return check_retiring(db, officer, &plan).map(|()| edits);
    }
    let new = store::spreadsheet::hunters::save(db, officer.guild, &plan)?;
    open_purses(db, officer, &plan, &new)?;
    store::spreadsheet::hunters::analyze(db, &plan)?;
    for line in plan.changed.iter().chain(&plan.new) {
        if let Some(id) = line.hunter.id(&new) {
            status::note_discord_change(db, officer, id, linked.get(&id).copied(), line.profile.discord_account())?;
        }
    }
    revocation::record(db, officer, &new_ids)?;
    // Only now are they locked against a take.
    check_retiring(db, officer, &plan)?;
    plan.retiring.iter().try_for_each(|(hunter, _)| sign_up::withdraw(db, officer, *hunter))?;
    suspension::suspend_characters(db, officer)?;
    void_offers::close_void_party_offers(db, officer)?;
    set_purses(db, officer, &plan)?;
    Ok(edits)
}

fn new_external_ids(plan: &Plan, known: &Known) -> Vec<revocation::Credential> {
    let lines: HashMap<_, _> = plan.changed.iter().map(|line| (line.hunter, &line.profile)).collect();
    let changed = known.hunters.iter().filter_map(|hunter| Some((hunter, *lines.get(&RowHunter::Known(hunter.id))?)));
    changed.flat_map(|(before, after)| revocation::new_external_ids(before, after)).collect()
}

/// What changes for the hunters who were there before.
fn edits_of(plan: &Plan, known: &Known) -> Vec<HunterEdit> {
    let lines: HashMap<_, _> = plan.changed.iter().map(|line| (line.hunter, line)).collect();
    let regrouped: HashSet<_> = plan.regrouped_parties.iter().copied().map(RowParty::Known).collect();
    let old_parties = known.parties.iter().map(|party| (RowParty::Known(party.id), &party.info.name));
    let new_parties = plan.new_parties.iter().enumerate().map(|(index, party)| (RowParty::New(index), &party.name));
    let party_names: HashMap<_, _> = old_parties.chain(new_parties).collect();
    let edit_of = |hunter: &Hunter| {
        let old_party = hunter.party.as_ref().map(|party| RowParty::Known(party.id));
        let stays = old_party.filter(|party| regrouped.contains(party)).map(|_| PartyEdit::Regrouped);
        let Some(line) = lines.get(&RowHunter::Known(hunter.id)) else {
            let party = Some(stays?);
            return Some(HunterEdit { party, ..HunterEdit::new(hunter, &hunter.profile, hunter.status.retired) });
        };
        let party = match line.party {
            party if party == old_party => stays,
            Some(party) => party_names.get(&party).map(|name| PartyEdit::Joined((*name).clone())),
            None => Some(PartyEdit::Left),
        };
        let purse = (hunter.money, line.purse.unwrap_or(hunter.money));
        Some(HunterEdit { party, purse, ..HunterEdit::new(hunter, &line.profile, line.retired) })
    };
    known.hunters.iter().filter_map(edit_of).collect()
}

/// An import needs whatever its changes would need one by one.
fn check_rights(officer: &Caller, known: &[Hunter], plan: &Plan) -> Result<()> {
    let known: HashMap<_, _> = known.iter().map(|hunter| (RowHunter::Known(hunter.id), hunter)).collect();
    let least = PowerAndRenown { power: officer.rules().min_power(), renown: 0 };
    for line in plan.new.iter().chain(&plan.changed) {
        let before = known.get(&line.hunter);
        if line.purse.is_some() {
            officer.require(Permission::Rewards, "import a roster that moves money")?;
            officer.check_impartial(line.hunter.known(), before.and_then(|hunter| hunter.status.player))?;
        }
        if line.purse.is_some()
            || line.profile.power_and_renown() != before.map_or(least, |hunter| hunter.profile.power_and_renown())
        {
            officer.check_impartial(None, line.player.and_then(RowHunter::known))?;
        }
        let Some(before) = before else { continue };
        authorization::check_profile(officer, before, &line.profile)?;
        if line.player != before.status.player.map(RowHunter::Known) {
            authorization::check_player_may_be_set(officer, line.player.is_some())?;
        }
        if line.retired && !before.status.retired {
            authorization::check_may_be_removed(officer, before, "retire")?;
        }
    }
    Ok(())
}

fn check_retiring(db: &mut Db, caller: &Caller, plan: &Plan) -> Result<()> {
    let mut problems = Problems::default();
    for &(hunter, row) in &plan.retiring {
        if store::quest::any_held_by(db, caller.guild, TakerKind::Hunter, hunter.0)? {
            problems.push(Problem::in_cell(row, "retired", "is not possible while they hold a quest"));
        }
    }
    Ok(problems.or(())?)
}

fn open_purses(db: &mut Db, caller: &Caller, plan: &Plan, new: &[UserId]) -> Result<()> {
    let actor = caller.actor(db, &[])?;
    let purses = Vec::from_iter(
        new.iter().zip(&plan.new).map(|(id, line)| (*id, &line.profile.name, line.purse.unwrap_or(Coppers(0)))),
    );
    Ok(purses
        .chunks(BATCH)
        .try_for_each(|purses| store::apply::opening::open_purses(db, caller.guild, &actor, purses))?)
}

/// A known purse is read again under its lock, so that it ends at the file's amount whatever was paid meanwhile.
fn set_purses(db: &mut Db, caller: &Caller, plan: &Plan) -> Result<()> {
    let lines = Vec::from_iter(plan.changed.iter().filter(|line| line.purse.is_some()));
    let hunters = lines.iter().filter_map(|line| line.hunter.known()).collect();
    let held = store::spreadsheet::hunters::lock_purses(db, caller.guild, &hunters)?;
    let transfer = |line: &&HunterLine| {
        let id = line.hunter.known()?;
        let account = Account::Hunter { id, name: line.profile.name.clone() };
        let change = line.purse?.0 - held.get(&id)?.0;
        (change != 0)
            .then(|| Movement::with_the_world(TransferKind::Award, account, Coppers(change), "Set by an import"))
    };
    for lines in lines.chunks(BATCH) {
        commit_changes(
            db,
            caller,
            &ChangeSet { transfers: lines.iter().filter_map(transfer).collect(), ..ChangeSet::default() },
        )?;
    }
    Ok(())
}
