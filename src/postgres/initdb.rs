//! Makes a new cluster aside and renames it into place, so that an interrupted first start leaves no half of one.

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::{
    DATABASE, SUPERUSER,
    account::Account,
    binaries::Binaries,
    folder::{Folder, unwritable},
};

const STAGING_PREFIX: &str = "initdb-";

/// Written to postgresql.conf, where the owner may change them.
const SETTINGS: &str = "
# Guildhall's starting values.
max_connections = 200
shared_buffers = 256MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
log_checkpoints = off
# Failed statements and their details may quote users' data.
log_min_error_statement = panic
log_error_verbosity = terse
";

pub fn ensure_cluster(folder: &Folder, binaries: &Binaries, account: &Account) -> Result<()> {
    sweep_staging(folder);
    if folder.cluster().exists() {
        return Ok(());
    }
    // A new name each time: the initdb of a killed process may still be writing under the last one.
    let staging = folder.path().join(format!("{STAGING_PREFIX}{:08x}", rand::random::<u32>()));
    account.create_private_folder(&staging).map_err(|error| unwritable(folder.path(), &error))?;
    let result = create(folder, &staging, binaries, account);
    sweep_staging(folder);
    result.with_context(|| format!("cannot create a database in {folder}"))
}

fn create(folder: &Folder, staging: &Path, binaries: &Binaries, account: &Account) -> Result<()> {
    let program = |name: &str| account.command(binaries.folder.join(name));
    let mut initdb = program("initdb");
    initdb.arg("--pgdata").arg(staging).args(["--username", SUPERUSER, "--encoding=UTF8", "--locale=C"]);
    run(initdb.args(["--auth-local=trust", "--auth-host=scram-sha-256", "--data-checksums", "--no-sync"]), "")?;
    OpenOptions::new().append(true).open(staging.join("postgresql.conf"))?.write_all(SETTINGS.as_bytes())?;

    let password = hex::encode(rand::random::<[u8; 24]>());
    let mut password_file = folder.password_file()?;
    password_file.set_len(0)?;
    password_file.write_all(password.as_bytes())?;
    password_file.sync_all()?;
    let statements = format!("CREATE DATABASE {DATABASE}\nALTER ROLE {SUPERUSER} PASSWORD '{password}'\n");
    let single_user = ["--single", "-F", "-c", "exit_on_error=on", "-D"];
    run(program("postgres").args(single_user).arg(staging).arg("postgres"), &statements)?;

    // The two steps above skipped their flushes in favour of this one.
    run(program("initdb").arg("--sync-only").arg("--pgdata").arg(staging), "")?;
    fs::rename(staging, folder.cluster())?;
    Ok(File::open(folder.path())?.sync_all()?)
}

fn run(command: &mut Command, input: &str) -> Result<()> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // A program that ends before reading explains itself below.
        let _ = stdin.write_all(input.as_bytes());
    }
    let output = child.wait_with_output()?;
    let complaint = String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ");
    ensure!(output.status.success(), "{} failed ({}): {complaint}", command.get_program().display(), output.status);
    Ok(())
}

fn sweep_staging(folder: &Folder) {
    for entry in fs::read_dir(folder.path()).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
