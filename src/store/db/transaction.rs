//! Transactions and the locks that belong to no row.

use diesel::{
    connection::{AnsiTransactionManager, SimpleConnection, TransactionManager},
    prelude::*,
    sql_types::Integer,
};

use crate::{
    domain::types::ids::GuildId,
    store::{Db, Error, Result},
};

/// The first half of each advisory lock's key.
#[derive(Clone, Copy, strum::IntoStaticStr)]
pub(in crate::store) enum LockSpace {
    Setup = 0x4748_0001,
    Sequencer,
    Roster,
    Throttle,
    Import,
    Sweep,
    PeriodTotals,
    Conditions,
    Shop,
    DiscordApplication,
}

pub(in crate::store) fn advisory_lock(db: &mut Db, space: LockSpace, key: i64) -> Result<()> {
    define_sql_function!(fn pg_advisory_xact_lock(space: Integer, key: Integer) -> Text);
    super::lock_order::note(db, space.into());
    let key = i32::try_from(key % i64::from(i32::MAX)).unwrap_or_default();
    diesel::select(pg_advisory_xact_lock(space as i32, key)).execute(db)?;
    Ok(())
}

pub fn is_open(db: &mut Db) -> bool {
    matches!(AnsiTransactionManager::transaction_manager_status_mut(db).transaction_depth(), Ok(Some(_)))
}

/// Commits if `work` succeeds and rolls back if not.
pub fn run<T, E: From<Error>>(
    db: &mut Db,
    work: impl FnOnce(&mut Db) -> std::result::Result<T, E>,
) -> std::result::Result<T, E> {
    AnsiTransactionManager::begin_transaction(db).map_err(Error::from)?;
    let result = work(db);
    match &result {
        Ok(_) => AnsiTransactionManager::commit_transaction(db).map_err(Error::from)?,
        // The work's error says more than that of a rollback on a dead connection, which the pool then drops.
        Err(_) => drop(AnsiTransactionManager::rollback_transaction(db)),
    }
    result
}

/// For the rest of this transaction, lets the planner read whole tables.
pub fn plan_for_bulk(db: &mut Db) -> Result<()> {
    Ok(db.batch_execute(
        "SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_seqscan = on; SET LOCAL enable_bitmapscan = on;
         SET LOCAL enable_hashjoin = on; SET LOCAL enable_mergejoin = on; SET LOCAL work_mem = '32MB'",
    )?)
}

/// Lets one transaction at a time change who is in a guild's parties. Take and submit never wait for it.
pub fn lock_roster(db: &mut Db, guild: GuildId) -> Result<()> {
    advisory_lock(db, LockSpace::Roster, guild.0)?;
    // It stands for the party offers too, since whoever locks one of those beside other rows holds this first.
    super::lock_order::note(db, "offers");
    Ok(())
}

/// Lets one process at a time migrate or fill the database.
pub fn lock_setup(db: &mut Db) -> Result<()> {
    advisory_lock(db, LockSpace::Setup, 0)
}
