//! The one way in which money, items, a quest's progress, tallies, heroes, events and stored responses are written.

mod document;
mod economy;
mod notices;
pub mod opening;
mod quests;
mod rows;
mod tallies;

use std::{collections::HashSet, sync::LazyLock};

use chrono::{DateTime, Utc};
use diesel::{connection::SimpleConnection, prelude::*, sql_types::Text};
use sha2::{Digest, Sha256};

use self::document::Document;
use super::{Db, Result, db::statement::one, idempotency::StoredResponse};
use crate::domain::{
    change_set::ChangeSet,
    event::Actor,
    guild::rulebook::Rules,
    types::{
        ids::GuildId,
        text::{Name, TaskKey},
    },
};

const SOURCE: &str = include_str!("apply.sql");

/// With its hash in its name, the function changes without a migration, and no server runs another's version.
static NAME: LazyLock<String> =
    LazyLock::new(|| format!("apply_{}", hex::encode(Sha256::digest(SOURCE).split_at(8).0)));

static CALL: LazyLock<String> =
    LazyLock::new(|| format!("SELECT {}(:parts::jsonb, :answers, :event_data), statement_timestamp()", *NAME));

/// Long enough for another write's commit. Past it, the changes of a batch are made one by one, and only the one that
/// needs the lock waits for it.
const BATCH_LOCK_TIMEOUT: &str = "25ms";

pub(super) fn install(db: &mut Db) -> Result<()> {
    define_sql_function!(fn to_regproc(name: Text) -> Nullable<BigInt>);
    if diesel::select(to_regproc(NAME.as_str()).is_null()).get_result(db)? {
        db.batch_execute(&SOURCE.replacen("FUNCTION apply(", &format!("FUNCTION {}(", *NAME), 1))?;
    }
    Ok(())
}

pub struct Applied {
    /// The id of the last ledger entry, if any was made.
    pub entry: Option<i64>,
    pub at: DateTime<Utc>,
    /// The name under which entries were made.
    pub by: Option<Name>,
    pub via: Option<Name>,
}

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub guild: GuildId,
    /// Of the rulebook that it was decided under, if any.
    pub edition: Option<i64>,
    /// `None` for a background job.
    pub actor: Option<&'a Actor>,
    pub change_set: &'a ChangeSet,
    pub response: Option<StoredResponse<'a>>,
}

/// One round trip, which outside a transaction is one by itself. It fails unless `rules` are still the guild's.
/// A background job has no actor.
pub fn apply(
    db: &mut Db,
    guild: GuildId,
    rules: Option<&Rules>,
    actor: Option<&Actor>,
    change_set: &ChangeSet,
    response: Option<StoredResponse>,
) -> Result<Applied> {
    let edition = rules.map(|rules| rules.number);
    let (entry, at) = write(db, &[Change { guild, edition, actor, change_set, response }], None)?;
    let via = actor.and_then(|actor| actor.via.as_ref()).map(|sender| sender.name.clone());
    Ok(Applied { entry, at, by: actor.map(|actor| actor.principal.name.clone()), via })
}

/// Changes, of any guilds, that touch nothing in common, so that writing them as one is the same as writing each.
#[derive(Default)]
pub struct GroupCommit<'a> {
    changes: Vec<Change<'a>>,
    touched: HashSet<Touched>,
}

#[derive(PartialEq, Eq, Hash)]
enum Touched {
    Key(i64),
    Hunter(i64),
    Quest(i64),
    Tally(i64, TaskKey),
    Quota(i64),
}

impl<'a> GroupCommit<'a> {
    /// Adds the change, unless it touches something that an earlier one does.
    pub fn admit(&mut self, change: Change<'a>) -> bool {
        let Change { change_set, response, .. } = change;
        let hunters = (change_set.hunters.iter().map(|hunter| hunter.id))
            .chain(change_set.heroes.iter().map(|hero| hero.hunter))
            .chain(change_set.purse_changes().into_keys());
        let touched: Vec<_> = (hunters.map(|id| Touched::Hunter(id.0)))
            .chain(change_set.quest.iter().chain(&change_set.progressed).map(|quest| Touched::Quest(quest.id.0)))
            .chain(change_set.tallies.iter().map(|tally| Touched::Tally(tally.hunter.0, tally.key.clone())))
            .chain(change_set.quota.map(|used| Touched::Quota(used.subject)))
            .chain(response.map(|response| Touched::Key(response.request.lock_number())))
            .collect();
        let is_apart = !touched.iter().any(|thing| self.touched.contains(thing));
        if is_apart {
            self.touched.extend(touched);
            self.changes.push(change);
        }
        is_apart
    }

    /// All or none, in one commit. It hardly waits for a lock.
    pub fn apply(&self, db: &mut Db) -> Result<()> {
        write(db, &self.changes, Some(BATCH_LOCK_TIMEOUT)).map(drop)
    }
}

fn write(db: &mut Db, changes: &[Change], lock_timeout: Option<&'static str>) -> Result<(Option<i64>, DateTime<Utc>)> {
    let document = Document::new(changes, lock_timeout)?;
    document.locked_tables().for_each(|table| super::db::lock_order::note(db, table));
    let parts = document.json()?;
    let answers = Vec::from_iter(changes.iter().filter_map(|change| Some(change.response?.answer.body.as_slice())));
    one(db, &CALL, &[("parts", &parts), ("answers", &answers), ("event_data", &document.event_data)])
}
