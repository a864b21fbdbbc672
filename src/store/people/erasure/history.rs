//! Reading and rewriting the rows that may hold something of an erased hunter, in any table of the guild.
//!
//! A search takes no lock. Each batch of changed rows is then a short transaction of its own, so nobody waits long.

use diesel::{
    QueryableByName, RunQueryDsl,
    connection::SimpleConnection,
    sql_types::{BigInt, Text},
};
use serde_json::{Value, json};

use super::keys::{KEYS, follow_labels};
use crate::{
    domain::{
        people::erasure::{Eraser, IMPORT_REPORT, Row, Traces, fields},
        types::ids::{GuildId, UserId},
    },
    store::{
        Db, Result,
        db::{
            statement::{execute, rows},
            transaction,
        },
        guild::tables::{self, GuildTable},
    },
};

const BATCH_ROWS: usize = 200;

/// A request may copy a label from these into other tables, so they are rewritten first, in this order.
const SOURCES: [&str; 5] = ["items", "shop_items", "gear", "parties", "quests"];
/// A request may copy a name from any other table into these, so they are rewritten last, in this order.
const COPIES: [&str; 4] = ["event_outbox", "events", "notifications", "idempotency_records"];

/// A search is one statement, during which the lease cannot be extended. Were it to run out, a second server would
/// repeat the work, and each would search again for the rows that the other had changed.
const SEARCH_LEASE: &str = "10 minutes";
const BATCH_LEASE: &str = "1 minute";

const EXTEND_LEASE: &str = "
    UPDATE erasures SET leased_until = statement_timestamp() + :length::interval
    WHERE guild_id = :guild AND hunter_ids = :hunters AND leased_until IS NOT NULL";

/// A table with columns that may identify a hunter.
pub struct PersonalTable(GuildTable);

pub fn tables(db: &mut Db) -> Result<Vec<PersonalTable>> {
    let mut all = Vec::from_iter(tables::all(db)?.into_iter().map(PersonalTable));
    all.retain(|table| table.personal_columns().next().is_some());
    let place_in =
        |list: &[&str], PersonalTable(table): &PersonalTable| list.iter().position(|name| *name == table.name);
    all.sort_by_key(|table| (place_in(&SOURCES, table).unwrap_or(SOURCES.len()), place_in(&COPIES, table)));
    Ok(all)
}

/// How a column holds JSON.
#[derive(PartialEq)]
enum Json {
    Native,
    AsText,
    AsBytes,
}

fn json_in((column, sql_type): &(String, String)) -> Option<Json> {
    match (column.as_str(), sql_type.as_str()) {
        (_, "jsonb") => Some(Json::Native),
        ("data" | "actor" | "options" | "loot" | "parts", "text") => Some(Json::AsText),
        ("body", "bytea") => Some(Json::AsBytes),
        _ => None,
    }
}

#[derive(QueryableByName)]
struct Found {
    #[diesel(sql_type = Text)]
    place: String,
    /// Of the whole row, so that one that has changed or moved since the search is not overwritten.
    #[diesel(sql_type = BigInt)]
    hash: i64,
    #[diesel(sql_type = Text)]
    columns: String,
}

impl PersonalTable {
    pub fn learn(&self, db: &mut Db, guild: GuildId, traces: &mut Traces) -> Result<()> {
        let hunters = traces.hunters.clone();
        self.search(db, guild, &hunters, &ids_in_json(&hunters), |_, batch| {
            batch.iter().try_for_each(|found| self.decode(found).map(|row| traces.learn_from(row)))
        })
    }

    /// Returns false if another writer came first for some row. Call it again then.
    pub fn erase(&self, db: &mut Db, guild: GuildId, eraser: &Eraser) -> Result<bool> {
        let Traces { hunters, names, .. } = &eraser.traces;
        let in_json = |name: &String| json!(name).to_string().strip_prefix('"')?.strip_suffix('"').map(literal);
        let mut patterns = vec![ids_in_json(hunters), IMPORT_REPORT.to_owned()];
        patterns.extend(names.iter().map(|name| literal(name)).chain(names.iter().filter_map(in_json)));
        patterns.sort();
        patterns.dedup();

        let mut is_complete = true;
        self.search(db, guild, hunters, &patterns.join("|"), |db, batch| {
            let mut changes = Vec::new();
            for found in batch {
                let before = self.decode(&found)?;
                let mut after = before.clone();
                eraser.erase(&mut after);
                if after != before {
                    follow_labels(&before, &mut after);
                    let columns = self.encode_changes(&before, after);
                    changes.push(json!({"place": found.place, "hash": found.hash, "changed": columns}));
                }
            }
            is_complete &= changes.is_empty() || self.update(db, changes)?;
            Ok(())
        })?;
        Ok(is_complete)
    }

    fn personal_columns(&self) -> impl Iterator<Item = &(String, String)> {
        let is_text = |(column, sql_type): &(String, String)| {
            sql_type.starts_with("text") && (fields::is_personal(column) || KEYS.contains(&column.as_str()))
        };
        self.0.columns.iter().filter(move |column| is_text(column) || json_in(column).is_some())
    }

    /// Hands over the rows that have one of the ids in a column, or whose text matches the pattern.
    fn search(
        &self,
        db: &mut Db,
        guild: GuildId,
        hunters: &[UserId],
        pattern: &str,
        mut take: impl FnMut(&mut Db, Vec<Found>) -> Result<()>,
    ) -> Result<()> {
        let extend_lease = |db: &mut Db, length: &str| {
            execute(db, EXTEND_LEASE, &[("guild", &guild), ("hunters", &hunters.to_vec()), ("length", &length)])
        };
        let texts =
            self.personal_columns().filter(|(column, _)| !KEYS.contains(&column.as_str())).map(|column| match json_in(
                column,
            ) {
                Some(Json::AsBytes) => format!("convert_from(stored.{}, 'UTF8')", column.0),
                _ => format!("stored.{}", column.0),
            });
        let ids = self.0.columns.iter().filter_map(|(column, sql_type)| match sql_type.as_str() {
            "bigint" => fields::role_of_id(column).map(|_| format!("{column} = ANY (:hunters) OR ")),
            "bigint[]" => fields::role_of_ids(column).map(|_| format!("{column} && :hunters OR ")),
            _ => None,
        });
        // A held cursor keeps its rows on the server, and outlives the snapshot that found them.
        let declare = format!(
            "DECLARE erasure NO SCROLL CURSOR WITH HOLD FOR
            SELECT ctid::text AS place, hashtextextended(stored::text, 0) AS hash, to_jsonb(stored)::text AS columns
            FROM {} stored WHERE guild_id = :guild AND ({} concat_ws(' ', {}) COLLATE \"default\" ~* :pattern)",
            self.0.name,
            String::from_iter(ids),
            Vec::from_iter(texts).join(", ")
        );
        extend_lease(db, SEARCH_LEASE)?;
        transaction::run(db, |db| {
            transaction::plan_for_bulk(db)?;
            db.batch_execute("SET LOCAL statement_timeout = 0; CLOSE ALL")?;
            execute(db, &declare, &[("guild", &guild), ("hunters", &hunters.to_vec()), ("pattern", &pattern)])
        })?;
        let mut read_all = || loop {
            extend_lease(db, BATCH_LEASE)?;
            let batch: Vec<Found> = diesel::sql_query(format!("FETCH {BATCH_ROWS} FROM erasure")).load(db)?;
            if batch.is_empty() {
                return Ok(());
            }
            take(db, batch)?;
        };
        let read: Result<()> = read_all();
        let closed = db.batch_execute("CLOSE erasure");
        read.and_then(|()| Ok(closed?))
    }

    fn decode(&self, found: &Found) -> Result<Row> {
        let mut row: Row = serde_json::from_str(&found.columns)?;
        for column in self.personal_columns() {
            let Some(value) = row.get_mut(&column.0) else { continue };
            let bytes = match (json_in(column), value.as_str()) {
                (Some(Json::AsText), Some(text)) => text.into(),
                (Some(Json::AsBytes), Some(text)) => hex::decode(text.trim_start_matches("\\x")).unwrap_or_default(),
                _ => continue,
            };
            // A response may have no body.
            *value = serde_json::from_slice(&bytes).unwrap_or_default();
        }
        Ok(row)
    }

    fn encode_changes(&self, before: &Row, mut after: Row) -> Row {
        let encode = |column: &(String, String)| {
            let value = after.remove(&column.0).filter(|value| before.get(&column.0) != Some(value))?;
            let encoded = match json_in(column) {
                Some(Json::AsText) => value.to_string().into(),
                Some(Json::AsBytes) if value.is_null() => "".into(),
                Some(Json::AsBytes) => format!("\\x{}", hex::encode(value.to_string())).into(),
                Some(Json::Native) | None => value,
            };
            Some((column.0.clone(), encoded))
        };
        self.personal_columns().filter_map(encode).collect()
    }

    /// It sets no other column than the personal ones, so no amount can change. Returns whether it found every row.
    fn update(&self, db: &mut Db, changes: Vec<Value>) -> Result<bool> {
        let columns = Vec::from_iter(self.personal_columns().map(|(column, _)| column.as_str())).join(", ");
        let has_version = self.0.columns.iter().any(|(column, _)| column == "version");
        let sql = format!(
            "UPDATE {} stored SET ({columns}) = (SELECT {columns} FROM jsonb_populate_record(stored, change.changed)) {}
            FROM jsonb_to_recordset(:changes::jsonb) AS change (place tid, hash bigint, changed jsonb)
            WHERE stored.ctid = change.place AND hashtextextended(stored::text, 0) = change.hash
            RETURNING true",
            self.0.name,
            if has_version { ", version = stored.version + 1" } else { "" }
        );
        let wanted = changes.len();
        let changes = Value::from(changes).to_string();
        transaction::run(db, |db| {
            tables::allow_erasing(db)?;
            db.batch_execute("SET LOCAL plan_cache_mode = force_custom_plan")?;
            Ok(rows::<bool>(db, &sql, &[("changes", &changes)])?.len() == wanted)
        })
    }
}

/// Matches JSON that may have one of these hunters' ids. A lookbehind that passed over parties would be ten times slower.
fn ids_in_json(hunters: &[UserId]) -> String {
    let ids = Vec::from_iter(hunters.iter().map(UserId::to_string)).join("|");
    let roles = fields::roles().join("|");
    format!(r#""(id|({roles})_ids?)": ?(\[([0-9]+, ?)*)?({ids})[],}}]"#)
}

/// The text as one of PostgreSQL's regular expressions.
pub(super) fn literal(text: &str) -> String {
    text.chars().flat_map(|it| it.is_ascii_punctuation().then_some('\\').into_iter().chain([it])).collect()
}
