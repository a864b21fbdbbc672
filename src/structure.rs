//! Tests of how the crate is put together.

use std::{fs, path::Path};

use diesel::{RunQueryDsl, dsl::sql, sql_types::BigInt};
use diesel_migrations::MigrationHarness;

use crate::{
    postgres::Cluster,
    service::{DatabaseUrl, Db, setup},
    store::{migration::MIGRATIONS, plans},
};

fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |entry: std::io::Result<fs::DirEntry>| match entry.unwrap().path() {
        path if path.is_dir() => sources(&path),
        path if path.extension().is_some_and(|extension| extension == "rs") => {
            vec![(path.display().to_string(), fs::read_to_string(path).unwrap())]
        }
        _ => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(read).collect()
}

/// The first segment of every path that starts with `crate::`, those inside braces included.
fn modules_used(source: &str) -> Vec<String> {
    let first_word = |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric()).collect::<String>();
    let mut modules = Vec::new();
    for rest in source.split("crate::").skip(1) {
        modules.push(first_word(rest));
        let mut depth = 0;
        for (at, character) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => modules.push(first_word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    modules.retain(|module| !module.is_empty());
    modules
}

#[test]
fn imports_run_one_way() {
    assert_eq!(modules_used("use crate::{a::{b, c}, d}; crate::e::f(g, h)"), ["a", "d", "e"]);
    let layers: [(&str, &[&str], &[&str]); 9] = [
        ("domain", &[], &["diesel", "actix_web", "rand::", "Utc::now", "Instant::now"]),
        ("spreadsheet", &["domain"], &["diesel", "actix_web"]),
        ("store", &["domain", "spreadsheet"], &["actix_web"]),
        ("service", &["domain", "spreadsheet", "store", "webhook"], &["diesel", "actix_web"]),
        ("runtime", &["domain", "service", "webhook", "api"], &["diesel"]),
        ("webhook", &["domain", "service", "runtime", "api"], &["diesel"]),
        ("api", &["domain", "spreadsheet", "service", "runtime", "webhook"], &["diesel"]),
        ("cli", &["domain", "service", "runtime", "api", "postgres"], &["diesel"]),
        ("postgres", &[], &["actix_web"]),
    ];
    for (layer, may_use, forbidden) in layers {
        for (path, source) in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            for module in modules_used(&source) {
                assert!(module == layer || may_use.contains(&module.as_str()), "{path} uses {module}");
            }
            for name in forbidden {
                assert!(!source.contains(name), "{path} uses {name}");
            }
        }
    }
}

/// But for an extension's functions, which others may have come to use.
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

    let (mut db, ran) = setup::connect_and_migrate(&url).unwrap();
    let made = objects(&mut db);
    assert!(ran > 0 && made > 0);
    assert_eq!(db.revert_all_migrations(MIGRATIONS).unwrap().len(), ran);
    assert_eq!(objects(&mut db), 0);
    assert_eq!(setup::connect_and_migrate(&url).unwrap().1, ran);
    assert_eq!(objects(&mut db), made);
}

fn on_a_new_database(check: fn(&DatabaseUrl)) {
    let folder = tempfile::tempdir().unwrap();
    let cluster = Cluster::start(folder.path()).unwrap();
    let url = DatabaseUrl::new(&cluster.url()).unwrap();
    setup::connect_and_migrate(&url).unwrap();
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
