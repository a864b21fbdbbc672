//! The process's environment, limits and signals.

use std::env::VarError;

use anyhow::bail;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

/// An environment variable that has no flag, because a flag's value shows in the list of processes.
pub fn setting(name: &str) -> anyhow::Result<Option<String>> {
    match std::env::var(name) {
        Ok(value) => Ok(Some(value).filter(|value| !value.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => bail!("{name} is not valid UTF-8"),
    }
}

pub fn prepare_to_serve() {
    // Each event stream is an open file, and the usual soft limit is 1,024.
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        let _best_effort = setrlimit(Resource::RLIMIT_NOFILE, hard.min(65_536).max(soft), hard);
    }
    // Left to itself, glibc would keep a password hash's 19 MiB in every thread that has made one.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "mallopt takes no pointers and may be called at any time")]
    unsafe {
        nix::libc::mallopt(nix::libc::M_MMAP_THRESHOLD, 1 << 20);
        // With that fixed, it would otherwise give back and fault in again the memory of every page of a list.
        nix::libc::mallopt(nix::libc::M_TRIM_THRESHOLD, 1 << 20);
    }
}

/// Catches SIGTERM and Ctrl-C from now on, and resolves at the first. A second Ctrl-C exits at once.
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()> + Send + 'static> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tokio::spawn(async move {
            interrupt.recv().await;
            std::process::exit(130);
        });
    })
}
