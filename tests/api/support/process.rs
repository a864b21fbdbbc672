//! Runs the binary, and sees to it that no process or folder outlives the tests.

use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, thread};

/// Statics are never dropped, so a shell cleans up: its input ends when the tests do, however they do. It then stops
/// its own process group, which holds every server, waits for each PostgreSQL to leave, and removes the folder.
const CLEANUP_SCRIPT: &str = r#"
    trap '' TERM
    read -r _
    kill -TERM 0
    tries=0
    while [ -n "$(find "$1" -name postmaster.pid)" ] && [ $((tries += 1)) -le 30 ]; do sleep 1; done
    rm -rf "$1"
"#;

struct Workspace {
    root: PathBuf,
    cleanup: Child,
}

static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| {
    let root = tempfile::Builder::new().prefix("guildhall-test-").tempdir().expect("a temporary folder").keep();
    make_readable(&root);
    let cleanup = Command::new("sh")
        .args(["-c", CLEANUP_SCRIPT, "cleanup"])
        .arg(&root)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .expect("sh starts");
    Workspace { root, cleanup }
});

/// Under root, PostgreSQL runs as another user, who must be able to reach its data.
fn make_readable(folder: &Path) {
    fs::set_permissions(folder, Permissions::from_mode(0o755)).unwrap();
}

/// A new empty folder, removed when the test binary ends.
pub fn scratch_dir() -> PathBuf {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let folder = WORKSPACE.root.join(NEXT.fetch_add(1, Ordering::Relaxed).to_string());
    fs::create_dir(&folder).unwrap();
    make_readable(&folder);
    folder
}

/// The binary, with none of the caller's settings but `GUILDHALL_PG_BIN`. `GUILDHALL_TEST_BINARY` names another build,
/// to record a release or to see a test fail on it.
pub fn guildhall() -> Command {
    let binary = env::var_os("GUILDHALL_TEST_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_guildhall").into());
    let mut command = Command::new(binary);
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        let is_setting = name == "DATABASE_URL" || name.starts_with("GUILDHALL_") || name.starts_with("PG");
        if is_setting && name != "GUILDHALL_PG_BIN" {
            command.env_remove(name);
        }
    }
    stop_on_exit(&mut command).stdin(Stdio::null());
    command
}

/// A program whose tests are skipped if it is not installed, except where `CI` is set.
pub fn optional_program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut places = env::split_paths(&path).chain([PathBuf::from("/usr/sbin")]).map(|folder| folder.join(name));
    let program = places.find(|program| program.is_file());
    if program.is_none() {
        assert!(env::var_os("CI").is_none(), "{name} is not installed, and CI must not skip its tests");
        let test = thread::current().name().unwrap_or_default().to_owned();
        // Not by eprintln, which the harness hides for a test that passes.
        writeln!(std::io::stderr(), "SKIPPED {test}: {name} is not installed").ok();
    }
    program
}

/// Has the command's process stopped when the tests end, however they do.
pub fn stop_on_exit(command: &mut Command) -> &mut Command {
    command.process_group(WORKSPACE.cleanup.id().cast_signed())
}

/// What a command left behind.
#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Its standard output, if it succeeded.
    #[track_caller]
    pub fn expect_ok(self) -> String {
        assert!(self.status.success(), "{self:#?}");
        self.stdout
    }

    /// Its standard error, if it failed.
    #[track_caller]
    pub fn expect_failure(self) -> String {
        assert!(!self.status.success(), "{self:#?}");
        self.stderr
    }
}

/// Runs a command to its end, with `input` on its standard input.
pub fn run(command: &mut Command, input: &str) -> Finished {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // A command may well exit without reading its input.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().unwrap()
    });
    let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Finished { status: output.status, stdout: lossy(&output.stdout), stderr: lossy(&output.stderr) }
}
