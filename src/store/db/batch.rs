//! Runs a query that is written for one key once for many keys.

use diesel::{QueryResult, pg::Pg, query_builder::AstPass, query_dsl::methods::LoadQuery};

use super::statement::{self, Param, Params, Statement};
use crate::store::{Db, Result};

/// The rows of `sql` for each of `count` keys, in the order of the keys.
///
/// `common` parameters have one value for all. Each of `key_columns` is a `Vec` with a value for each key, and `sql`
/// uses its name as it would a single value.
pub(in crate::store) fn rows_for_each<Row>(
    db: &mut Db,
    sql: &str,
    common: Params,
    key_columns: Params,
    count: usize,
) -> Result<Vec<Vec<Row>>>
where
    for<'a> Statement<'a, (i64, Row)>: LoadQuery<'a, Db, (i64, Row)>,
{
    if count == 0 {
        return Ok(Vec::new());
    }
    let sql = format!("SELECT keys.key_number, found.* FROM :keys, LATERAL (\n{sql} OFFSET 0) found");
    let table = KeyTable(key_columns);
    let columns = Vec::from_iter(key_columns.iter().map(|(name, _)| KeyColumn(name)));
    let mut params = Vec::from_iter(columns.iter().map(|column| (column.0, column as &dyn Param)));
    params.push(("keys", &table));
    params.extend(common.iter().copied());

    let mut lists = Vec::from_iter((0..count).map(|_| Vec::new()));
    for (number, row) in statement::rows::<(i64, Row)>(db, &sql, &params)? {
        if let Some(list) = usize::try_from(number - 1).ok().and_then(|index| lists.get_mut(index)) {
            list.push(row);
        }
    }
    Ok(lists)
}

/// One of the `key_columns` of `rows_for_each`.
pub(in crate::store) fn key_column<Key, T>(keys: &[Key], value: impl Fn(&Key) -> T) -> Vec<T> {
    keys.iter().map(value).collect()
}

/// For a query that only some of a batch need. `load` gives one entry for each key that there is.
pub fn load_some<Key, T>(
    keys: Vec<Option<Key>>,
    load: impl FnOnce(&[Key]) -> Result<Vec<T>>,
) -> Result<Vec<Option<T>>> {
    let has_key = Vec::from_iter(keys.iter().map(Option::is_some));
    let mut entries = load(&Vec::from_iter(keys.into_iter().flatten()))?.into_iter();
    Ok(has_key.into_iter().map(|has_key| has_key.then(|| entries.next()).flatten()).collect())
}

/// The keys as a table, numbered from 1.
struct KeyTable<'a>(Params<'a>);

impl Param for KeyTable<'_> {
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        for (index, (_, values)) in self.0.iter().enumerate() {
            out.push_sql(if index == 0 { "unnest(" } else { ", " });
            values.write(out.reborrow())?;
        }
        out.push_sql(") WITH ORDINALITY AS keys (");
        for (name, _) in self.0 {
            out.push_sql(name);
            out.push_sql(", ");
        }
        out.push_sql("key_number)");
        Ok(())
    }
}

/// A reference to a column of that table.
struct KeyColumn<'a>(&'a str);

impl Param for KeyColumn<'_> {
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_sql("keys.");
        out.push_sql(self.0);
        Ok(())
    }
}
