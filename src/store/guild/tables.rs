//! The tables that hold guilds' data: those of Guildhall's that have a `guild_id`. They are read from the catalog, so a
//! new table is backed up, erased and deleted without being listed.

use diesel::{connection::SimpleConnection, result::Error::QueryBuilderError};

use crate::store::{Db, Result, db::statement::rows, migration::privileges::own_names};

pub(in crate::store) struct GuildTable {
    /// It needs no quotes.
    pub name: String,
    /// Each with its type.
    pub columns: Vec<(String, String)>,
}

const GUILD_TABLES: &str = "
    SELECT relname::text, array_agg(attname::text ORDER BY attnum), array_agg(format_type(atttypid, NULL) ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relname = ANY (:names::name[]) AND relkind = 'r' AND pg_table_is_visible(pg_class.oid)
        AND attnum > 0 AND NOT attisdropped
    GROUP BY relname HAVING bool_or(attname = 'guild_id') ORDER BY relname";

/// Another program that shares the schema may have a `guild_id` too, so only what the migrations create counts.
pub(in crate::store) fn all(db: &mut Db) -> Result<Vec<GuildTable>> {
    let names = own_names().map_err(QueryBuilderError)?;
    let found: Vec<(String, Vec<String>, Vec<String>)> = rows(db, GUILD_TABLES, &[("names", &names)])?;
    let table =
        |(name, columns, types): (_, Vec<_>, _)| GuildTable { name, columns: columns.into_iter().zip(types).collect() };
    Ok(found.into_iter().map(table).collect())
}

/// For the rest of this transaction, lets the append-only tables be changed.
pub(in crate::store) fn allow_erasing(db: &mut Db) -> Result<()> {
    Ok(db.batch_execute("SET LOCAL guildhall.erasing = on")?)
}
