//! The backups that a server takes by itself.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use chrono::{DateTime, TimeDelta, Utc};

use super::backup::{guild_contents, restored};
use super::{expect_refusal, in_folder, on_database, serve_folder, utf8};
use crate::support::*;

const LAST_SUCCESS: &str = "guildhall_backup_last_success_timestamp_seconds";

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn only_file(folder: &Path) -> PathBuf {
    let names = names(folder);
    assert_eq!(names.len(), 1, "{names:?}");
    folder.join(&names[0])
}

/// The name that this backup would have, had it been taken that long ago.
fn aged(backup: &Path, age: TimeDelta) -> PathBuf {
    let (_, rest) = backup.file_name().unwrap().to_str().unwrap().split_once('Z').unwrap();
    backup.with_file_name(format!("guildhall-{}Z{rest}", (Utc::now() - age).format("%Y-%m-%dT%H%M%S")))
}

fn status(server: &Server) -> Value {
    Guild::first_of(server).master.read("/server/backups")
}

/// Waits until the server knows of a backup that is not due, and gives its time.
fn last_success(server: &Server) -> DateTime<Utc> {
    let master = Guild::first_of(server).master;
    wait_for("there is a recent backup", || {
        let time: DateTime<Utc> = master.read("/server/backups")["last_success_at"].as_str()?.parse().unwrap();
        (Utc::now() - time < TimeDelta::days(1)).then_some(time)
    })
}

fn metric(server: &Server, name: &str) -> Option<i64> {
    let metrics = server.anonymous().with_token(OPERATOR_KEY).get("//metrics").text();
    metrics.lines().find_map(|line| line.strip_prefix(name)).map(|value| value.trim().parse().unwrap())
}

fn backing_up_to(folder: &Path) -> TestGuild {
    TestGuild::with(Settings::default().args(&["--backup-dir", utf8(folder)]))
}

fn database_of_an_earlier_release() -> Database {
    let database = Database::empty();
    let dump = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/releases/0.2.0/database.sql");
    database.connect().try_execute(&fs::read_to_string(dump).unwrap()).unwrap();
    database
}

fn migrations(database: &Database) -> i64 {
    database.connect().number("SELECT count(*) FROM __diesel_schema_migrations")
}

#[test]
fn the_managed_database_is_backed_up_by_default_and_comes_back_when_all_else_is_lost() {
    let data_dir = scratch_dir();
    let folder = data_dir.join("backups");
    let server = serve_folder(&data_dir);
    last_success(&server);
    let guild = Guild::first_of(&server);
    guild.hunter(50).complete(&guild.quest(Rank::C), Solo);
    let contents = guild_contents(&guild);
    let first = only_file(&folder);
    fs::rename(&first, aged(&first, TimeDelta::hours(25))).unwrap();

    server.restart();

    let taken_at = last_success(&server);
    assert_eq!(status(&server), json!({"enabled": true, "last_success_at": taken_at, "failing": false}));
    assert_eq!(metric(&server, LAST_SUCCESS), Some(taken_at.timestamp()));
    assert!(server.terminate().success());
    let newest = names(&folder).remove(1);
    assert_eq!(
        [folder.clone(), folder.join(&newest)].map(|path| path.metadata().unwrap().mode() & 0o777),
        [0o700, 0o600]
    );

    let new_dir = scratch_dir();
    fs::rename(&folder, new_dir.join("backups")).unwrap();
    run(&mut in_folder(&new_dir, &["restore", utf8(&new_dir.join("backups").join(newest))]), "").expect_ok();
    let server = serve_folder(&new_dir);
    assert_eq!(guild_contents(&Guild::first_of(&server)), contents);
}

#[test]
fn a_recent_backup_is_not_taken_again_and_only_this_databases_surplus_is_deleted() {
    let folder = scratch_dir();
    let guild = backing_up_to(&folder);
    last_success(&guild.server);
    let first = only_file(&folder);
    let recent = aged(&first, TimeDelta::hours(23));
    fs::rename(&first, &recent).unwrap();
    fs::write(folder.join(".guildhall-draft-killed"), "half").unwrap();

    guild.server.restart();

    eventually("the draft is gone", || names(&folder).len() == 1);
    assert!(Utc::now() - last_success(&guild.server) >= TimeDelta::hours(23));
    assert_eq!(only_file(&folder), recent);

    fs::remove_file(&recent).unwrap();
    let old: Vec<_> = (2..60).map(|days| aged(&first, TimeDelta::days(days))).collect();
    let others = ["guildhall-2020-01-01T000000Z-0badf00d.backup", "notes.txt"].map(|name| folder.join(name));
    old.iter().chain(&others).for_each(|file| fs::write(file, "old").unwrap());

    guild.server.restart();

    last_success(&guild.server);
    assert_eq!(names(&folder).len(), 7 + 4 + others.len());
    assert!(old[..6].iter().chain(&others).all(|file| file.exists()));
}

#[test]
fn the_backups_from_before_a_restore_go_once_a_full_set_of_later_ones_is_kept() {
    let folder = scratch_dir();
    last_success(&backing_up_to(&folder).server);
    let earlier = aged(&only_file(&folder), TimeDelta::days(70));
    fs::rename(only_file(&folder), &earlier).unwrap();
    let unrelated = folder.join("guildhall-2020-01-01T000000Z-0badf00d.backup");
    fs::write(&unrelated, "old").unwrap();
    let (copy, args) = (Database::empty(), ["--backup-dir", utf8(&folder)]);
    run(&mut on_database(&copy, &["restore", utf8(&earlier), args[0], args[1]]), "").expect_ok();

    let server = Server::start(Settings::default().args(&args).database(&copy.url()));
    last_success(&server);
    assert!(earlier.exists());

    let own = folder.join(names(&folder).pop().unwrap());
    (2..60).for_each(|days| fs::write(aged(&own, TimeDelta::days(days)), "old").unwrap());
    fs::remove_file(own).unwrap();
    server.restart();

    last_success(&server);
    assert_eq!((earlier.exists(), unrelated.exists()), (false, true));
}

#[test]
fn two_databases_that_share_a_folder_each_get_their_backups() {
    let folder = scratch_dir();
    for count in 1..=2 {
        last_success(&backing_up_to(&folder).server);
        assert_eq!(names(&folder).len(), count);
    }
}

#[test]
fn a_failed_backup_is_reported_and_costs_neither_a_good_one_nor_play() {
    let folder = scratch_dir();
    let guild = backing_up_to(&folder);
    last_success(&guild.server);
    let first = only_file(&folder);
    (2..20).for_each(|days| _ = fs::copy(&first, aged(&first, TimeDelta::days(days))).unwrap());
    fs::remove_file(&first).unwrap();
    let good = names(&folder);
    guild.database.connect().execute("CREATE TABLE too_wide AS SELECT repeat('x', 65 << 20) AS text");

    guild.server.restart();

    eventually("the failure shows", || guild.master.read("/server/backups")["failing"] == true);
    assert_eq!(names(&folder), good);
    assert_eq!(metric(&guild.server, "guildhall_backup_failing"), Some(1));
    assert_eq!((Utc::now().timestamp() - metric(&guild.server, LAST_SUCCESS).unwrap()) / 86_400, 2);
    eventually("the cause is logged", || guild.server.stderr().contains("a row is too large"));
    guild.hunter(50).complete(&guild.quest(Rank::C), Solo);
}

#[test]
fn backups_are_off_for_an_outside_database_and_on_request() {
    let (outside, data_dir) = (TestGuild::new(), scratch_dir());
    let managed = Server::start(Settings::default().args(&["--data-dir", utf8(&data_dir), "--backup-dir", "off"]));
    for server in [&outside.server, &managed] {
        assert_eq!(status(server), json!({"enabled": false, "last_success_at": null, "failing": false}));
        assert_eq!(metric(server, LAST_SUCCESS), None);
    }
    assert!(!data_dir.join("backups").exists());
}

#[test]
fn a_migration_is_preceded_by_a_backup_or_does_not_run() {
    let (database, folder) = (database_of_an_earlier_release(), scratch_dir().join("backups"));
    let before = migrations(&database);
    let migrate = || on_database(&database, &["migrate", "--backup-dir", utf8(&folder)]);
    fs::write(&folder, "a file in the folder's place").unwrap();
    expect_refusal(&mut migrate(), &[utf8(&folder), "was not upgraded", "--backup-dir off"]);
    assert_eq!(migrations(&database), before);
    fs::remove_file(&folder).unwrap();

    run(&mut migrate(), "").expect_ok();

    let backup = only_file(&folder);
    assert!(utf8(&backup).ends_with("-before-upgrade.backup") && migrations(&database) > before);
    let lines = std::io::BufReader::new(flate2::read::GzDecoder::new(fs::File::open(&backup).unwrap()));
    let header: Value = serde_json::from_str(&std::io::BufRead::lines(lines).next().unwrap().unwrap()).unwrap();
    assert_eq!(json!(header["guildhall_backup"]["migrations"].as_array().unwrap().len()), before);
    let entries = "SELECT count(*) FROM ledger";
    let (_server, copy) = restored(&backup);
    assert_eq!(copy.connect().number(entries), database.connect().number(entries));

    fs::remove_file(&backup).unwrap();
    run(&mut migrate(), "").expect_ok();
    assert!(names(&folder).is_empty());
}
