//! An update of PostgreSQL's programs under a running server. Scripts stand in for the packaged files.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use super::{managed_postgres::postmaster, utf8};
use crate::postgres::{account::Account, binaries::Sources};
use crate::support::*;

/// By renaming, as a package manager does.
fn install(folder: &Path, program: &str, command: &str) {
    let unpacked = folder.join("unpacked");
    fs::write(&unpacked, format!("#!/bin/sh\n{command}\n")).unwrap();
    fs::set_permissions(&unpacked, Permissions::from_mode(0o755)).unwrap();
    fs::rename(unpacked, folder.join(program)).unwrap();
}

fn install_working(folder: &Path) {
    let account = Account::for_data(&scratch_dir().join("none")).unwrap();
    let real = Sources::from_environment().find(None, &account).unwrap().folder;
    for program in ["initdb", "postgres"] {
        install(folder, program, &format!("exec '{}' \"$@\"", real.join(program).display()));
    }
}

#[test]
fn postgresql_is_restarted_once_its_programs_are_replaced_by_working_ones() {
    let (data_dir, old, new, link) = (scratch_dir(), scratch_dir(), scratch_dir(), scratch_dir().join("bin"));
    install_working(&old);
    symlink(&old, &link).unwrap();
    let settings = Settings::default().args(&["--data-dir", utf8(&data_dir)]);
    let server = Server::start(settings.env("GUILDHALL_PG_BIN", utf8(&link)));
    let guild = Guild::first_of(&server);
    let hunter = guild.hunter(50);
    let expect_restart = |update: &dyn Fn()| {
        let running = postmaster(&data_dir).unwrap();
        update();
        eventually("another PostgreSQL runs", || postmaster(&data_dir).is_some_and(|pid| pid != running));
        eventually("the server has recovered", || guild.master.patch("/guild", json!({"name": "Renamed"})).is_ok());
        hunter.complete(&guild.quest(Rank::C), Solo);
    };

    let running = postmaster(&data_dir);
    install(&old, "postgres", "echo 'a library is missing' >&2; exit 127");
    eventually("the log says why it waits", || server.stderr().contains("a library is missing"));
    assert_eq!(postmaster(&data_dir), running);

    expect_restart(&|| install_working(&old));
    // As Homebrew does it.
    expect_restart(&|| {
        install_working(&new);
        fs::remove_file(&link).unwrap();
        symlink(&new, &link).unwrap();
        fs::remove_dir_all(&old).unwrap();
    });
    assert_eq!(server.stderr().matches("have been replaced").count(), 2);
}
