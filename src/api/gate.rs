//! Bounds how many requests hold a costly turn at once, and how many may wait for one. The rest are shed.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::service::{Error, Result};

pub struct Gate {
    max_waiting: usize,
    waiting: AtomicUsize,
    turns: Arc<Semaphore>,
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
        Self { max_waiting, waiting: AtomicUsize::new(0), turns: Arc::new(Semaphore::new(width)) }
    }

    pub async fn enter(&self) -> Result<Turn> {
        let ahead = self.waiting.fetch_add(1, Ordering::Relaxed);
        let _waiting = Waiting(&self.waiting);
        if ahead >= self.max_waiting {
            return Err(Error::Busy);
        }
        self.turns.clone().acquire_owned().await.map_err(|_| Error::Busy)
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
    fn those_beyond_the_queue_are_shed() {
        let gate = Gate::new(1, 1);
        let turn = gate.enter().now_or_never().unwrap().unwrap();
        let mut queued = Box::pin(gate.enter());
        assert!(queued.as_mut().now_or_never().is_none());
        assert!(matches!(gate.enter().now_or_never(), Some(Err(Error::Busy))));

        drop(turn);
        assert!(matches!(queued.now_or_never(), Some(Ok(_))));
    }
}
