//! Logs, on standard error. Lines are gathered and written a few times a second, so that a request never waits for them.
//!
//! `tracing-appender` bounds lines, not bytes, and a client chooses how long a path is. With standard error blocked,
//! 5,000 requests for a path of 30 kB took the server to 176 MiB with it, and to 27 MiB with this queue.

use std::{
    io::{self, IsTerminal, Write},
    time::Duration,
};

use anyhow::Context;
use parking_lot::Mutex;
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

const DEFAULT_FILTER: &str = "warn,guildhall=info";
const FLUSH_EVERY: Duration = Duration::from_millis(50);

/// Beyond this, nobody is reading standard error, and new lines are dropped.
const MAX_PENDING_BYTES: usize = 4 << 20;

static PENDING: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

struct Gather;

impl Write for Gather {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut pending = PENDING.lock();
        if pending.len() < MAX_PENDING_BYTES {
            pending.extend_from_slice(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_pending() {
    let mut stderr = io::stderr().lock();
    let lines = std::mem::take(&mut *PENDING.lock());
    let _nowhere_to_report = stderr.write_all(&lines);
}

/// Dropping it writes the last lines.
pub struct Logging;

impl Drop for Logging {
    fn drop(&mut self) {
        // On a thread, so that a blocked standard error cannot keep the process from ending.
        let (done, wait) = std::sync::mpsc::channel::<()>();
        std::thread::spawn(move || {
            write_pending();
            drop(done);
        });
        let _written_or_not = wait.recv_timeout(Duration::from_secs(1));
    }
}

pub fn start(format: LogFormat) -> anyhow::Result<Logging> {
    let filter = super::process::setting("GUILDHALL_LOG")?;
    let filter: Targets =
        filter.as_deref().unwrap_or(DEFAULT_FILTER).parse().context("GUILDHALL_LOG is not a log filter")?;
    // In any more detail the HTTP client logs each URL, and a webhook's is a secret.
    let filter = filter.with_target("ureq", tracing::Level::WARN);
    let layer = tracing_subscriber::fmt::layer().with_writer(|| Gather).with_target(false);
    let layer = match format {
        LogFormat::Text => layer.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => layer.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(layer).with(filter).try_init()?;
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(FLUSH_EVERY);
            write_pending();
        }
    });
    Ok(Logging)
}
