//! Tests of how the crate is put together.

mod imports;

use diesel::{RunQueryDsl, dsl::sql, sql_types::BigInt};
use diesel_migrations::MigrationHarness;

use crate::{
    postgres::Cluster,
    service::{DatabaseUrl, Db, startup},
    store::{migration::MIGRATIONS, plans},
};

/// Counts tables, indexes and functions. An extension's functions are left out, since others may have come to use them.
fn objects(db: &mut Db) -> i64 {
    let count = "(SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relname !~ '^__diesel')
        + (SELECT count(*) FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND probin IS NULL)";
    diesel::select(sql::<BigInt>(count)).get_result(db).unwrap()
}

#[test]
fn the_migrations_run_up_down_and_up_again() {
    let folder = tempfile::tempdir().unwrap();
    let cluster = Cluster::start(folder.path()).unwrap();
    let url = DatabaseUrl::new(&cluster.url()).unwrap();

    let (mut db, ran) = startup::connect_and_migrate(&url).unwrap();
    let made = objects(&mut db);
    assert!(ran > 0 && made > 0);
    assert_eq!(db.revert_all_migrations(MIGRATIONS).unwrap().len(), ran);
    assert_eq!(objects(&mut db), 0);
    assert_eq!(startup::connect_and_migrate(&url).unwrap().1, ran);
    assert_eq!(objects(&mut db), made);
}

fn on_a_new_database(check: fn(&DatabaseUrl)) {
    let folder = tempfile::tempdir().unwrap();
    let cluster = Cluster::start(folder.path()).unwrap();
    let url = DatabaseUrl::new(&cluster.url()).unwrap();
    startup::connect_and_migrate(&url).unwrap();
    check(&url);
}

#[test]
fn each_query_gets_its_index_and_each_hint_is_needed() {
    on_a_new_database(plans::check);
}

#[test]
fn every_key_of_a_guilds_table_includes_the_guild() {
    on_a_new_database(plans::catalog::check);
}
