//! The log, on standard error. A thread of its own writes it, so that a request never waits for it.

use std::{
    io::{self, BufWriter, IsTerminal, Stderr, Write},
    time::Duration,
};

use anyhow::Context;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

const DEFAULT_FILTER: &str = "warn,guildhall=info";

/// Beyond this, nobody is reading standard error, and new lines are dropped. A request's path is cut short before it is
/// logged, so this bounds the memory too.
const MAX_PENDING_LINES: usize = 8192;
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// Pauses after each flush so that lines gather. Otherwise every request would wake the log's thread.
struct Paced(BufWriter<Stderr>);

impl Write for Paced {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()?;
        std::thread::sleep(FLUSH_INTERVAL);
        Ok(())
    }
}

/// Dropping the guard writes the last lines.
pub fn start(format: LogFormat) -> anyhow::Result<WorkerGuard> {
    let filter = super::process::setting("GUILDHALL_LOG")?;
    let filter: Targets =
        filter.as_deref().unwrap_or(DEFAULT_FILTER).parse().context("GUILDHALL_LOG is not a log filter")?;
    // In any more detail the HTTP client logs each URL, and a webhook's is a secret.
    let filter = filter.with_target("ureq", tracing::Level::WARN);
    // These warn whenever a client hangs up or speaks nonsense, and in more detail they log headers.
    let filter = filter.with_targets(["actix_http::h2", "h2", "rustls"].map(|target| (target, tracing::Level::ERROR)));
    let queue = NonBlockingBuilder::default().buffered_lines_limit(MAX_PENDING_LINES);
    let (writer, guard) = queue.finish(Paced(BufWriter::with_capacity(64 * 1024, io::stderr())));
    let layer = tracing_subscriber::fmt::layer().with_writer(writer).with_target(false);
    let layer = match format {
        LogFormat::Text => layer.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => layer.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(layer).with(filter).try_init()?;
    Ok(guard)
}
