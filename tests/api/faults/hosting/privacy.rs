//! Who else can read the data: other roles in the same database, and the network.

use std::fs;
use std::path::Path;

use crate::operations::backup::back_up;
use crate::support::*;

/// Sets a database up as Supabase does, and returns the role of its data API.
fn grant_by_default(database: &Database) -> String {
    let role = format!("anon_{}", database.name);
    let grants = ["TABLES", "SEQUENCES", "FUNCTIONS"]
        .map(|kind| format!("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON {kind} TO {role};"));
    let to_public = "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC";
    database.connect().execute(&format!("CREATE ROLE {role}; {} {to_public}", grants.concat()));
    role
}

/// The tables, views, sequences and functions that a role can use in any way, but for an extension's.
fn reachable(database: &Database, role: &str) -> Vec<String> {
    database.connect().texts(&format!(
        "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND CASE
            WHEN relkind = 'S' THEN has_sequence_privilege('{role}', oid, 'USAGE, SELECT, UPDATE')
            WHEN relkind IN ('r', 'p', 'v', 'm')
                THEN has_table_privilege('{role}', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER')
        END
        UNION ALL
        SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
            AND has_function_privilege('{role}', oid, 'EXECUTE')
            AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = pg_proc.oid AND deptype = 'e')
        ORDER BY 1"
    ))
}

fn migrate(database: &Database) {
    run(guildhall().arg("migrate").env("DATABASE_URL", database.url()), "").expect_ok();
}

#[test]
fn default_privileges_reach_nothing_of_ours_and_other_grants_stay() {
    let database = Database::empty();
    let role = grant_by_default(&database);
    database.connect().execute(
        "CREATE TABLE invoices (id serial); CREATE FUNCTION apply_discount() RETURNS int LANGUAGE sql AS 'SELECT 1'",
    );

    migrate(&database);
    assert_eq!(reachable(&database, &role), ["apply_discount", "invoices", "invoices_id_seq"]);

    let reporter = format!("reporter_{}", database.name);
    database.connect().execute(&format!("CREATE ROLE {reporter}; GRANT SELECT ON ledger TO {reporter}"));
    migrate(&database);
    assert_eq!(reachable(&database, &reporter), ["apply_discount", "invoices", "ledger"]);
}

#[test]
fn default_privileges_reach_nothing_after_a_restore() {
    let (file, database) = (back_up(&TestGuild::new().database), Database::empty());
    let role = grant_by_default(&database);

    run(guildhall().arg("restore").arg(file).env("DATABASE_URL", database.url()), "").expect_ok();

    assert_eq!(reachable(&database, &role), [""; 0]);
}

#[test]
fn default_privileges_are_taken_back_from_the_database_of_every_release() {
    let releases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/releases")).unwrap();
    for release in releases.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let database = Database::empty();
        let role = grant_by_default(&database);
        database.connect().execute(&fs::read_to_string(release.join("database.sql")).unwrap());
        assert!(reachable(&database, &role).contains(&"settings".to_owned()));

        migrate(&database);

        assert_eq!(reachable(&database, &role), [""; 0]);
    }
}

/// The name is not one that counts as this machine, though it leads to the tests' own PostgreSQL on 127.0.0.1.
#[test]
#[cfg(not(feature = "tls"))]
fn a_build_without_tls_refuses_a_host_that_may_be_remote_unless_told_otherwise() {
    let database = Database::empty();
    let url = database.url().replace("@127.0.0.1:", "@127.1:");

    let refusal = run(guildhall().arg("migrate").env("DATABASE_URL", &url), "").expect_failure();

    assert!(refusal.contains("--features tls") && refusal.contains("sslmode=disable"), "{refusal}");
    run(guildhall().arg("migrate").env("DATABASE_URL", format!("{url}?sslmode=disable")), "").expect_ok();
}
