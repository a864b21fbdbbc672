//! `guildhall doctor`, without HTTPS. It is only ever pointed at loopback.

use std::fs;
use std::process::Command;

use super::{in_folder, on_database, serve_folder, utf8};
use crate::support::receiver::Receiver;
use crate::support::*;

/// What it printed, with single spaces. Its exit status must say whether there is a fault.
#[track_caller]
pub fn diagnosis(command: &mut Command) -> String {
    let finished = run(command, "");
    assert_eq!(finished.status.success(), finished.stdout.contains("Faults: 0."), "{finished:#?}");
    finished.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_reports(report: &str, parts: &[&str]) {
    assert_says(&json!(report), parts, &[]);
}

#[test]
fn it_finds_a_running_server_sound_and_then_what_has_gone_wrong() {
    let folder = scratch_dir().join("data");
    let server = serve_folder(&folder);
    let doctor =
        |args: &[&str]| diagnosis(in_folder(&folder, &["doctor", "--bind", &server.address().to_string()]).args(args));
    eventually("there is a backup", || server.stderr().contains("wrote a backup"));

    let report = doctor(&[]);
    let sound = ["ok Database PostgreSQL 1", "is free for", "ok Backups", "skipped Certificate", "Clock", "Faults: 0."];
    assert_reports(&report, &sound);
    assert_reports(&report, &["warning Public URL None is set"]);

    let file = scratch_dir().join("file");
    fs::write(&file, "").unwrap();
    let report = doctor(&["--backup-dir", utf8(&file), "--public-url", &Receiver::accepting().url]);
    assert_reports(&report, &["FAULT Backups", "another --backup-dir", "FAULT Public URL", "Faults: 2."]);
    server.terminate();
}

#[test]
fn it_says_how_to_mend_a_database_and_changes_nothing() {
    let guild = TestGuild::new();
    let (database, url) = (Database::empty(), guild.server.url());
    let doctor = |database| diagnosis(&mut on_database(database, &["doctor", "--public-url", &url]));

    let parts = ["warning Database Its schema is older", "warning Backups Automatic backups are off", "unencrypted"];
    assert_reports(&doctor(&database), &parts);
    assert_eq!(database.connect().number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), 0);

    database.connect().execute(&format!("ALTER DATABASE {} SET default_transaction_read_only = on", database.name));
    assert_reports(&doctor(&database), &["FAULT Database It takes no writes", "To mend:"]);

    let missing = scratch_dir().join("missing");
    let report = diagnosis(&mut in_folder(&missing, &["doctor", "--public-url", &url]));
    assert_reports(&report, &["FAULT Database", "check --data-dir", "skipped Backups"]);
    assert!(!missing.exists());
}
