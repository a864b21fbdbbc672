//! Epochs: stretches of time in which the database is known to have lost nothing.
//!
//! A data folder that was put back looks like a restart, so every start of PostgreSQL begins an epoch, as does every
//! promotion and restore. Event positions and credential ids then jump ahead, so none is ever given out twice.

use diesel::{connection::SimpleConnection, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    statement::{execute, one},
    transaction,
};
use crate::{
    domain::{types::ids::CredentialId, webhook::ISSUER_LOST_PERMISSION},
    store::{Db, Error, Result, event, schema::sign_ins},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Epoch(i64);

/// A failover begins an epoch anyway, so these writes need not wait for a standby that may be down.
const LOCAL_COMMIT: &str = "SET LOCAL synchronous_commit = local";

struct Status {
    current: Option<Epoch>,
    was_synchronous: Option<bool>,
    is_synchronous: bool,
}

fn not_ready(cause: &str) -> Error {
    Error::Unavailable(format!(
        "{cause}; finish the restore, and run `guildhall migrate` if its data is from an older version"
    ))
}

const STATUS: &str = "
    SELECT current_epoch(), (SELECT has_synchronous_standby FROM epoch),
        current_setting('synchronous_standby_names') <> '' AND current_setting('synchronous_commit') NOT IN ('off',
            'local')";

fn status(db: &mut Db) -> Result<Status> {
    match one::<(Option<i64>, Option<bool>, bool)>(db, STATUS, &[]) {
        Ok((id, was_synchronous, is_synchronous)) => {
            Ok(Status { current: id.map(Epoch), was_synchronous, is_synchronous })
        }
        Err(Error::Failed(error)) => Err(not_ready(&error.to_string())),
        Err(error) => Err(error),
    }
}

/// `None` if the last one has ended. It also notes a change of replication, which decides what a failover can lose.
pub fn current(db: &mut Db) -> Result<Option<Epoch>> {
    let Status { current, was_synchronous, is_synchronous } = status(db)?;
    if current.is_some() && was_synchronous != Some(is_synchronous) {
        let sql = "UPDATE epoch SET has_synchronous_standby = :synchronous, written_by = DEFAULT
            WHERE id = current_epoch()";
        transaction::run(db, |db| {
            db.batch_execute(LOCAL_COMMIT)?;
            execute(db, sql, &[("synchronous", &is_synchronous)])
        })?;
    }
    Ok(current)
}

/// Whether a restore has finished. A dump adds its foreign keys last, after it has loaded the rows and set the sequences.
const IS_LOADED: &str = "
    SELECT EXISTS (SELECT FROM settings) AND count(DISTINCT conrelid) = 3
    FROM pg_constraint
    WHERE contype = 'f' AND conrelid IN ('refresh_tokens'::regclass, 'sign_ins'::regclass, 'webhooks'::regclass)";

/// The current epoch, which it begins if there is none. `seen` is the latest event position that this server has seen.
pub fn current_or_begin(db: &mut Db, seen: i64) -> Result<Epoch> {
    if let Some(epoch) = status(db)?.current {
        return Ok(epoch);
    }
    let timeline = timeline(db)?;
    transaction::run(db, |db| {
        transaction::lock_setup(db)?;
        let Status { current, is_synchronous, .. } = status(db)?;
        if let Some(epoch) = current {
            return Ok(epoch);
        }
        if !one::<bool>(db, IS_LOADED, &[])? {
            return Err(not_ready("it is empty, or being restored"));
        }
        db.batch_execute(LOCAL_COMMIT)?;
        let may_have_lost_writes: bool =
            one(db, include_str!("epoch/may_have_lost_writes.sql"), &[("timeline", &timeline)])?;
        // A lost write may have been a logout, and nothing tells whose.
        if may_have_lost_writes || event::head(db)? < seen {
            let ended = diesel::delete(sign_ins::table).execute(db)?;
            tracing::warn!(ended, "the database may have gone back in time, so every sign-in has ended");
        }
        let id: i64 = one(
            db,
            include_str!("epoch/begin.sql"),
            &[("seen", &seen), ("timeline", &timeline), ("synchronous", &is_synchronous)],
        )?;
        Ok(Epoch(id))
    })
}

/// PostgreSQL begins a new timeline at each promotion. A standby, and some hosts, refuse the question.
fn timeline(db: &mut Db) -> Result<Option<String>> {
    match one::<String>(db, "SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)", &[]) {
        Err(Error::Failed(_)) => Ok(None),
        timeline => timeline.map(Some),
    }
}

const REVOKE_AGAIN: &str = "
    WITH ended AS (
        DELETE FROM sign_ins WHERE id = ANY (:ids)
    ), deleted AS (
        DELETE FROM api_keys WHERE id = ANY (:ids) RETURNING id
    )
    UPDATE webhooks SET paused = true, owner_revoked = true, last_error = :reason WHERE api_key_id IN (TABLE deleted)";

/// Deletes the sign-ins and API keys that had ended, in case the database has lost that.
pub fn revoke_again(db: &mut Db, ids: Vec<CredentialId>) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    execute(db, REVOKE_AGAIN, &[("ids", &ids), ("reason", &ISSUER_LOST_PERMISSION.to_owned())])
}
