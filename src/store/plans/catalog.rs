//! Checks in PostgreSQL's catalog that the schema isolates guilds.

use crate::store::db::{
    connection::{self, DatabaseUrl},
    statement::rows,
};

/// Every key, unique index and reference of a guild's table includes the guild.
pub fn check(url: &DatabaseUrl) {
    let mut db = connection::open(url).unwrap();
    let mut names = |sql| rows::<String>(&mut db, sql, &[]).unwrap();

    let of_the_server = names(
        "SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
        AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = pg_class.oid AND attname = 'guild_id') ORDER BY 1",
    );
    let unique_without_it = names(
        "SELECT pg_get_indexdef(indexrelid, 1, true) FROM pg_index JOIN pg_attribute ON attrelid = indrelid
        WHERE attname = 'guild_id' AND indisunique AND attnum <> ALL (indkey) ORDER BY 1",
    );
    let references_without_it = names(
        "SELECT conname::text FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid
        WHERE attname = 'guild_id' AND contype = 'f' AND attnum <> ALL (conkey)",
    );

    assert_eq!(
        of_the_server,
        [
            "__diesel_schema_migrations",
            "certificates",
            "epoch",
            "guilds",
            "login_failures",
            "revocations",
            "settings",
            "setup_codes"
        ]
    );
    // These are looked up by the secret alone, before the guild is known.
    assert_eq!(unique_without_it, ["code_hash", "code_hash", "code_hash", "key_hash", "token_hash"]);
    assert_eq!(references_without_it, [""; 0]);
}
