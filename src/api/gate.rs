//! Bounds how much blocking work runs at once, and how much may wait. The rest is shed.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use parking_lot::RwLock;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::service::{Error, Result};

pub struct Gate {
    width: usize,
    max_waiting: usize,
    waiting: AtomicUsize,
    turns: RwLock<Arc<Semaphore>>,
}

pub type Turn = OwnedSemaphorePermit;

struct Waiting<'a>(&'a AtomicUsize);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Gate {
    pub fn new(width: usize, max_waiting: usize) -> Self {
        Self { width, max_waiting, waiting: AtomicUsize::new(0), turns: RwLock::new(Arc::new(Semaphore::new(width))) }
    }

    pub async fn enter(&self) -> Result<Turn> {
        let ahead = self.waiting.fetch_add(1, Ordering::Relaxed);
        let _waiting = Waiting(&self.waiting);
        if ahead >= self.max_waiting {
            return Err(Error::Busy);
        }
        let turns = self.turns.read().clone();
        turns.acquire_owned().await.map_err(|_| Error::Busy)
    }

    pub fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Relaxed)
    }

    /// Writes off the turns of work that may never return, and sends away those who wait for them.
    pub fn reset(&self) {
        std::mem::replace(&mut *self.turns.write(), Arc::new(Semaphore::new(self.width))).close();
    }
}

/// Runs work off the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn work_beyond_the_queue_is_shed_and_a_reset_frees_lost_turns() {
        let gate = Gate::new(1, 1);
        let _stuck = gate.enter().now_or_never().unwrap().unwrap();
        let mut queued = Box::pin(gate.enter());
        assert!(queued.as_mut().now_or_never().is_none());
        assert!(matches!(gate.enter().now_or_never(), Some(Err(Error::Busy))));

        gate.reset();
        assert!(matches!(queued.now_or_never(), Some(Err(Error::Busy))));
        assert!(matches!(gate.enter().now_or_never(), Some(Ok(_))));
    }
}
