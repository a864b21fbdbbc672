//! Searching all that a database holds, whatever its tables are.

use super::Database;

impl Database {
    /// Every row of every table, as its table's name and its text. Bytes that are letters show as letters.
    pub fn dump(&self) -> Vec<String> {
        let mut connection = self.connect();
        connection.execute("SET bytea_output = escape");
        let tables = connection.texts("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
        let rows = |table| connection.texts(&format!("SELECT '{table} ' || stored::text FROM {table} stored"));
        tables.into_iter().flat_map(rows).collect()
    }

    /// Asserts that no row has any of these texts, in any letter case.
    #[track_caller]
    pub fn assert_holds_none_of(&self, texts: &[impl AsRef<str>]) {
        let find = |row: &String| {
            let row = row.to_lowercase();
            let text = texts.iter().map(AsRef::as_ref).find(|text| row.contains(&text.to_lowercase()))?;
            Some(format!("{text} in {row}"))
        };
        let left = Vec::from_iter(self.dump().iter().filter_map(find));
        assert!(left.is_empty(), "{} rows:\n{}", left.len(), left.join("\n"));
    }
}
