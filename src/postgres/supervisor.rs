//! Keeps PostgreSQL running until it is dropped, and restarts it when its programs are updated.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;

use super::{
    postmaster::{Launcher, Postmaster},
    updates::UpdateWatch,
};

const CHECK_INTERVAL: Duration = Duration::from_millis(250);
const LONGEST_RETRY_INTERVAL: Duration = Duration::from_secs(4);

pub struct Supervisor {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Supervisor {
    /// Returns once PostgreSQL accepts connections.
    pub fn start(mut launcher: Launcher) -> Result<Self> {
        let updates = UpdateWatch::new(&launcher.binaries);
        let postmaster = launcher.launch().inspect_err(|_| launcher.remove_socket_folder())?;
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().name("postgres-supervisor".to_owned()).spawn(move || {
            supervise(&mut launcher, postmaster, updates, &stopped);
            launcher.remove_socket_folder();
        })?;
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn supervise(launcher: &mut Launcher, first: Postmaster, mut updates: UpdateWatch, stopped: &Receiver<()>) {
    let (mut postmaster, mut interval) = (Some(first), CHECK_INTERVAL);
    while stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
        if let Some(binaries) = updates.replacement(launcher) {
            tracing::info!("PostgreSQL's programs have been replaced; restarting it");
            launcher.binaries = binaries;
            drop(postmaster.take());
        }
        if postmaster.as_mut().is_some_and(Postmaster::is_running) {
            continue;
        }
        if postmaster.take().is_some() {
            tracing::warn!("PostgreSQL has stopped; starting it again");
            // A pause lets whoever stopped it see it gone: pg_ctl waits for that.
            interval = 2 * CHECK_INTERVAL;
            continue;
        }
        match launcher.launch() {
            Ok(started) => {
                tracing::info!("PostgreSQL is running again");
                (postmaster, interval) = (Some(started), CHECK_INTERVAL);
            }
            Err(error) => {
                tracing::error!("{error:#}");
                interval = LONGEST_RETRY_INTERVAL.min(2 * interval);
            }
        }
    }
}
