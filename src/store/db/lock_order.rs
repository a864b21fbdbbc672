//! The one order in which a transaction takes its locks, so that no two wait for each other.
//!
//! Debug builds enforce it: they watch each pooled connection's statements, and panic when a transaction first locks
//! something that comes before what it has locked already. So any test that reaches a new query checks it. Rows of one
//! table are locked by id.

use std::{collections::BTreeSet, sync::LazyLock};

use diesel::connection::{Connection, Instrumentation, InstrumentationEvent};
use regex::Regex;

use crate::store::Db;

/// A guild's advisory locks, which have a capital, and tables. A request's `Idempotency-Key` is locked before any of them.
const ORDER: &[&str] = &[
    "Import",
    "Rulebook",
    "Roster",
    "offers",
    "Conditions",
    "Shop",
    "shop_items",
    "parties",
    "users",
    "invitations",
    "webhooks",
    "heroes",
    "quests",
    "purses",
    "items",
    "gear",
    "treasury_stripes",
    "tallies",
    "quota_usage",
];

static SQL_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let locking_read = r"FOR (?:NO KEY UPDATE|UPDATE|SHARE)";
    Regex::new(&format!(r#"{locking_read}|(?:UPDATE|DELETE FROM|FROM) "?(?-u:(\w+))|pg_advisory_xact_lock_shared"#))
        .expect("a valid pattern")
});

#[derive(Default)]
struct Watcher {
    /// The places in `ORDER` of what the open transaction has locked. `None` outside a transaction.
    held: Option<BTreeSet<usize>>,
}

impl Instrumentation for Watcher {
    fn on_connection_event(&mut self, event: InstrumentationEvent<'_>) {
        use InstrumentationEvent::{BeginTransaction, CommitTransaction, RollbackTransaction, StartQuery};
        match event {
            BeginTransaction { depth, .. } if depth.get() == 1 => self.held = Some(BTreeSet::new()),
            CommitTransaction { depth, .. } | RollbackTransaction { depth, .. } if depth.get() == 1 => self.held = None,
            StartQuery { query, .. } if self.held.is_some() => {
                let text = query.to_string();
                let sql = text.split(" -- binds:").next().unwrap_or_default();
                locked_by(sql).into_iter().for_each(|name| self.take(name));
            }
            _ => {}
        }
    }
}

impl Watcher {
    fn take(&mut self, name: &str) {
        let (Some(held), Some(place)) = (&mut self.held, ORDER.iter().position(|known| *known == name)) else { return };
        let latest = held.last().copied().filter(|latest| *latest > place).and_then(|latest| ORDER.get(latest));
        if held.insert(place)
            && let Some(latest) = latest
        {
            panic!("lock order: {name} is locked after {latest}");
        }
    }
}

/// What a statement may wait for. `FOR KEY SHARE` is left out: every foreign key takes it too, and only a deletion blocks it.
fn locked_by(sql: &str) -> Vec<&str> {
    if sql.contains("SKIP LOCKED") {
        return Vec::new();
    }
    let mut locked = Vec::new();
    let mut last_read = None;
    for found in SQL_WORD.captures_iter(sql) {
        let words = found.get_match().as_str();
        match found.get(1).map(|table| table.as_str()) {
            Some(table) if words.starts_with("FROM") => last_read = Some(table),
            Some(table) => locked.push(table),
            None if words.starts_with("pg_advisory") => locked.push("Rulebook"),
            None => locked.extend(last_read),
        }
    }
    locked
}

pub(super) fn watch(db: &mut Db) {
    if cfg!(debug_assertions) {
        db.set_instrumentation(Watcher::default());
    }
}

/// For a lock that a statement's text does not show.
pub(in crate::store) fn note(db: &mut Db, name: &str) {
    if let Some(watcher) = db.instrumentation().downcast_mut::<Watcher>() {
        watcher.take(name);
    }
}

/// For a transaction that has locked out all the guild's other writes, and so may lock in any order.
pub(in crate::store) fn note_all(db: &mut Db) {
    if let Some(Watcher { held: Some(held) }) = db.instrumentation().downcast_mut::<Watcher>() {
        held.extend(0..ORDER.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_locks_what_it_changes_or_reads_for_update() {
        for (sql, tables) in [
            (r#"SELECT "id" FROM "quests" WHERE "id" = $1"#, &[][..]),
            (r#"SELECT "id" FROM "quests" WHERE "id" = $1 FOR NO KEY UPDATE"#, &["quests"]),
            ("SELECT id FROM quests FOR UPDATE SKIP LOCKED", &[]),
            ("WITH gone AS (DELETE FROM offers) UPDATE users SET power = 1 FROM parties", &["offers", "users"]),
        ] {
            assert_eq!(locked_by(sql), tables, "{sql}");
        }
    }

    #[test]
    #[should_panic = "lock order: items is locked after treasury_stripes"]
    fn a_table_may_be_locked_again_but_not_for_the_first_time_out_of_order() {
        let mut watcher = Watcher { held: Some(BTreeSet::new()) };
        ["users", "treasury_stripes", "users", "items"].into_iter().for_each(|name| watcher.take(name));
    }
}
