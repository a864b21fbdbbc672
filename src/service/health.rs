//! Whether the database accepts writes. A refused write marks it unhealthy, until a test write succeeds.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Db, Error, Result};
use crate::store;
pub use crate::store::db::pool::with_long_pauses;

/// The test write waits until no write has been refused for this long.
const QUIET: Duration = Duration::from_secs(3);

/// The latest refused write, while the database is unhealthy.
#[derive(Default)]
pub struct DatabaseHealth(Mutex<Option<(Instant, String)>>);

impl DatabaseHealth {
    pub fn check(&self) -> Result<()> {
        self.0.lock().as_ref().map_or(Ok(()), |(_, cause)| Err(Error::Unavailable(cause.clone())))
    }

    pub(super) fn note_refusal(&self, cause: &store::Error) {
        if self.0.lock().replace((Instant::now(), cause.to_string())).is_none() {
            tracing::error!(cause = ?cause.to_string(), "the database refuses writes; not ready until it takes them");
        }
    }

    /// Costs nothing while all is well.
    pub fn try_again(&self, db: &mut Db) -> Result<()> {
        let is_quiet = |(refused_at, _): &(Instant, String)| refused_at.elapsed() > QUIET;
        if !self.0.lock().as_ref().is_some_and(is_quiet) {
            return Ok(());
        }
        store::db::health::try_writing(db)?;
        if self.0.lock().take_if(|refusal| is_quiet(refusal)).is_some() {
            tracing::info!("the database takes writes again");
        }
        Ok(())
    }
}
