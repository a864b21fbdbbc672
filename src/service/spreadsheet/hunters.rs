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
        event::AffectedHunters,
        guild::rulebook::PowerAndRenown,
        people::hunter::Hunter,
        quest::state::TakerKind,
        types::ids::UserId,
    },
    service::{
        Db, Result,
        auth::access::Caller,
        people::{authorization, suspension, void_offers},
        quest::sign_up,
        write::commit_changes,
    },
    spreadsheet::{
        Problem, Problems, Table,
        hunters::{self, HunterLine, Plan, RowHunter, RowParty},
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
) -> Result<AffectedHunters> {
    let mentions = hunters::mentions(table, officer.rules());
    if !import.dry_run {
        store::db::transaction::lock_roster(db, officer.guild)?;
    }
    let known = store::spreadsheet::hunters::load(db, officer.guild, officer.rules(), &mentions)?;
    drop(mentions);
    let plan = hunters::plan(table, &known, import.row_options, officer.rules(), report)?;
    check_rights(officer, &known.hunters, &plan)?;
    let affected = affected_by(&plan, &known.hunters);
    drop(known);
    if import.dry_run {
        return check_retiring(db, officer, &plan).map(|()| affected);
    }
    let new = store::spreadsheet::hunters::save(db, officer.guild, &plan)?;
    // Only now are they locked against a take.
    check_retiring(db, officer, &plan)?;
    plan.retiring.iter().try_for_each(|(hunter, _)| sign_up::withdraw(db, officer, *hunter))?;
    suspension::suspend_characters(db, officer)?;
    void_offers::close_void_party_offers(db, officer)?;
    fill_purses(db, officer, &plan, &new)?;
    Ok(affected)
}

fn affected_by(plan: &Plan, known: &[Hunter]) -> AffectedHunters {
    let lines: HashMap<_, _> = plan.changed.iter().map(|line| (line.hunter, line)).collect();
    let regrouped: HashSet<_> = plan.regrouped_parties.iter().collect();
    let mut affected = AffectedHunters::default();
    for hunter in known {
        let line = lines.get(&RowHunter::Known(hunter.id));
        let party = hunter.party.as_ref().map(|party| party.id);
        let moves = line.is_some_and(|line| line.party != party.map(RowParty::Known));
        affected.party.extend((moves || party.is_some_and(|party| regrouped.contains(&party))).then_some(hunter.id.0));
        affected.purse.extend(line.and_then(|line| line.purse).map(|_| hunter.id.0));
    }
    affected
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

/// A known purse is read again under its lock, so that it ends at the file's amount whatever was paid meanwhile.
fn fill_purses(db: &mut Db, caller: &Caller, plan: &Plan, new: &[UserId]) -> Result<()> {
    let lines = Vec::from_iter(plan.changed.iter().chain(&plan.new).filter(|line| line.purse.is_some()));
    let held = store::spreadsheet::hunters::lock_purses(
        db,
        caller.guild,
        &lines.iter().filter_map(|line| line.hunter.known()).collect(),
    )?;
    let transfer = |line: &&HunterLine| {
        let id = line.hunter.id(new)?;
        let (kind, memo, held) = match held.get(&id) {
            Some(held) => (TransferKind::Award, "Set by an import", held.0),
            None => (TransferKind::Adjustment, "Opening balance", 0),
        };
        let account = Account::Hunter { id, name: line.profile.name.clone() };
        let change = line.purse?.0 - held;
        (change != 0).then(|| Movement::with_the_world(kind, account, Coppers(change), memo))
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
