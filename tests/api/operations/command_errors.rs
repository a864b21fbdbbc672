//! A command that cannot do its job says why, and what to do, in one line.

use std::fs;
use std::fs::Permissions;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use super::managed_postgres::as_ordinary_user;
use super::{expect_refusal, in_folder, on_database, utf8};
use crate::support::mock::ClosedPort;
use crate::support::*;

const DATABASE_PASSWORD: &str = "a-database-password";

#[track_caller]
fn expect_url_refused(url: &str, parts: &[&str]) {
    let file = scratch_dir().join("backup");
    at_once([&["serve", "--bind", "127.0.0.1:0"][..], &["migrate"], &["backup", utf8(&file)]], |args| {
        let message = expect_refusal(guildhall().args(args).env("DATABASE_URL", url), parts);
        assert!(!message.contains(DATABASE_PASSWORD), "{message}");
    });
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    expect_refusal(&mut on_database(&Database::migrated(), &["serve", "--bind", &address]), &[&address, "--bind"]);
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let read_only = scratch_dir();
    fs::set_permissions(&read_only, Permissions::from_mode(0o555)).unwrap();
    let (mut command, _) = as_ordinary_user();
    command.args(["serve", "--bind", "127.0.0.1:0", "--data-dir", utf8(&read_only)]);
    expect_refusal(&mut command, &["cannot write", utf8(&read_only), "--data-dir"]);

    let file = scratch_dir().join("file");
    fs::write(&file, "").unwrap();
    expect_refusal(&mut in_folder(&file, &["serve"]), &["cannot write", utf8(&file), "--data-dir"]);
}

#[test]
fn a_folder_of_other_files_is_left_alone() {
    let folder = scratch_dir();
    fs::write(folder.join("thesis.txt"), "Years of work").unwrap();
    expect_refusal(&mut in_folder(&folder, &["serve"]), &["not Guildhall's", utf8(&folder), "--data-dir"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn data_of_another_major_version_is_named_and_left_alone() {
    let data_dir = scratch_dir();
    run(&mut in_folder(&data_dir, &["migrate"]), "").expect_ok();
    let version_file = data_dir.join("postgres/PG_VERSION");
    fs::write(&version_file, "99\n").unwrap();

    let mut serve = in_folder(&data_dir, &["serve"]);
    expect_refusal(serve.env("GUILDHALL_PG_MIRROR", "off"), &["PostgreSQL 99", utf8(&data_dir), "GUILDHALL_PG_BIN"]);

    assert_eq!(fs::read_to_string(version_file).unwrap(), "99\n");
}

#[test]
fn a_configured_folder_without_postgresql_is_named() {
    let empty = scratch_dir();
    let mut serve = in_folder(&scratch_dir(), &["serve"]);
    expect_refusal(serve.env("GUILDHALL_PG_BIN", &empty), &[utf8(&empty), "GUILDHALL_PG_BIN"]);
}

#[test]
fn an_unreachable_database_is_named_without_its_password() {
    let closed = ClosedPort::new();
    let port = closed.port.to_string();
    expect_url_refused(&format!("postgres://guild:{DATABASE_PASSWORD}@127.0.0.1:{port}/hall"), &["127.0.0.1", &port]);
}

#[test]
fn a_database_that_never_answers_is_given_up_on() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    expect_url_refused(&format!("postgres://guild:{DATABASE_PASSWORD}@{address}/hall"), &[&address.port().to_string()]);
}

#[test]
fn a_wrong_database_password_is_reported_and_not_repeated() {
    let database = Database::empty();
    let url = format!("postgres://postgres:{DATABASE_PASSWORD}@127.0.0.1:{}/{}", database.port(), database.name);
    expect_url_refused(&url, &["password authentication failed"]);
}

#[test]
fn a_malformed_database_url_does_not_give_its_password_away() {
    let closed = ClosedPort::new();
    for password in [format!("{DATABASE_PASSWORD}%zz"), format!("{DATABASE_PASSWORD} x")] {
        expect_url_refused(&format!("postgres://guild:{password}@127.0.0.1:{}/hall", closed.port), &["database"]);
    }
    expect_url_refused(&format!("postgres://guild:{DATABASE_PASSWORD}@[::1:{}/hall", closed.port), &["database"]);
}

#[cfg(not(feature = "tls"))]
#[test]
fn a_url_that_needs_tls_names_the_feature() {
    let closed = ClosedPort::new();
    for mode in ["require", "verify-full"] {
        let url = format!("postgres://guild:{DATABASE_PASSWORD}@127.0.0.1:{}/hall?sslmode={mode}", closed.port);
        expect_url_refused(&url, &["--features tls"]);
    }
}

#[test]
fn a_schema_newer_than_the_binary_is_refused() {
    let database = Database::migrated();
    database.connect().execute("INSERT INTO __diesel_schema_migrations (version) VALUES ('99991231000000')");
    expect_url_refused(&database.url(), &["newer"]);
}

#[test]
fn a_folder_inside_a_private_one_serves_an_ordinary_user_and_is_explained_to_root() {
    let private = scratch_dir();
    fs::set_permissions(&private, Permissions::from_mode(0o700)).unwrap();
    let mut migrate = in_folder(&private.join("data"), &["migrate"]);
    if nix::unistd::geteuid().is_root() {
        expect_refusal(&mut migrate, &["cannot run as root", utf8(&private), "--data-dir"]);
    } else {
        run(&mut migrate, "").expect_ok();
    }
    assert_eq!(fs::metadata(&private).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_command_that_needs_a_guild_makes_no_database_of_a_mistyped_folder() {
    let parent = scratch_dir();
    let mistyped = parent.join("dtaa");
    for args in [["backup", utf8(&parent.join("guild.backup"))], ["reset-password", "guildmaster"]] {
        expect_refusal(in_folder(&mistyped, &args).env("GUILDHALL_PASSWORD", MASTER_PASSWORD), &[utf8(&mistyped)]);
        assert_eq!(fs::read_dir(&parent).unwrap().count(), 0);
    }
}

#[test]
fn a_data_folder_that_a_database_url_overrides_is_named() {
    let (database, unused) = (Database::migrated(), scratch_dir());
    let finished = run(in_folder(&unused, &["migrate"]).env("DATABASE_URL", database.url()), "");
    assert!(finished.stderr.contains(&format!("{} is not used", utf8(&unused))), "{}", finished.stderr);
    finished.expect_ok();
    assert_eq!(fs::read_dir(&unused).unwrap().count(), 0);
}
