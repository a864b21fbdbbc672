//! Reading out and loading whole tables. The catalog says which there are, so a new table needs nothing here.

mod catalog;
pub mod load;

use diesel::{QueryableByName, RunQueryDsl, connection::SimpleConnection, sql_types::Text};

pub use self::catalog::{
    Table, applied_migrations, database_id, has_guild, has_pending_migrations, known_migrations, sequences, tables,
    tables_of_guild,
};
use super::{Db, Result};

/// Their rows mean nothing in another database: a restore signs everyone out, and period totals are computed again.
const TRANSIENT_TABLES: &[&str] = &[
    // Its private keys must not leave the server.
    "certificates",
    // Each signs a hunter in.
    "discord_codes",
    "discord_notices",
    "epoch",
    "login_failures",
    "quota_usage",
    "refresh_tokens",
    "revocations",
    "setup_codes",
    "sign_ins",
    "summed_periods",
    "period_totals",
];
const ROWS_PER_FETCH: usize = 1000;

/// Values travel as text, so its forms must not depend on either database's settings.
const TRANSACTION_SETTINGS: &str = "SET LOCAL datestyle = 'ISO, YMD'; SET LOCAL intervalstyle = postgres;
    SET LOCAL timezone = UTC; SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 3; SET LOCAL row_security = off;
    SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0";

/// Makes the transaction just begun see one moment throughout.
pub fn hold_snapshot(db: &mut Db) -> Result<()> {
    db.batch_execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")?;
    db.batch_execute(TRANSACTION_SETTINGS)?;
    // Holds up no write, only a migration, whose rewritten table would look empty from here.
    for table in tables(db)? {
        db.batch_execute(&format!("LOCK {} IN ACCESS SHARE MODE", quoted(&table.name)))?;
    }
    Ok(())
}

impl Table {
    pub fn is_backed_up(&self) -> bool {
        !TRANSIENT_TABLES.contains(&self.name.as_str())
    }

    pub fn has_rows(&self, db: &mut Db) -> Result<bool> {
        Ok(!texts(db, &format!("SELECT '' AS text FROM {} LIMIT 1", quoted(&self.name)))?.is_empty())
    }

    /// Hands over each row as a JSON array of its columns' texts, holding only a few in memory.
    pub fn for_each_row<E: From<super::Error>>(
        &self,
        db: &mut Db,
        mut take: impl FnMut(String) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        self.open_cursor(db)?;
        loop {
            let rows = texts(db, &format!("FETCH {ROWS_PER_FETCH} FROM backup"))?;
            if rows.is_empty() {
                return Ok(db.batch_execute("CLOSE backup").map_err(super::Error::from)?);
            }
            rows.into_iter().try_for_each(&mut take)?;
        }
    }

    fn open_cursor(&self, db: &mut Db) -> Result<()> {
        let value = |column: &String| match (self.name.as_str(), column.as_str()) {
            // Whoever read it in a backup could forge tokens for the live server.
            ("settings", "signing_key") => "''".to_owned(),
            ("discord_bots", "token") => "NULL".to_owned(),
            _ => format!("{}::text", quoted(column)),
        };
        let values = self.columns.iter().map(value).collect::<Vec<_>>().join(", ");
        let select = format!("SELECT to_json(ARRAY[{values}]::text[])::text AS text FROM {}", quoted(&self.name));
        Ok(db.batch_execute(&format!("DECLARE backup NO SCROLL CURSOR FOR {select} WHERE {}", self.condition))?)
    }
}

/// For SQL that is put together at run time; its one column is named `text`.
fn texts(db: &mut Db, sql: &str) -> Result<Vec<String>> {
    #[derive(QueryableByName)]
    struct Row {
        #[diesel(sql_type = Text)]
        text: String,
    }
    Ok(diesel::sql_query(sql).load::<Row>(db)?.into_iter().map(|row| row.text).collect())
}

fn quoted(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}
