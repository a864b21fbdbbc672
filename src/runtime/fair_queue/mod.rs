//! Limits how many requests hold a permit at once, and how many wait for one. The rest are refused as busy.
//! `queue.rs` shares the permits fairly.
//!
//! A thread that ends a job takes the next without sleeping. Tokio's semaphore would wake a task and a thread for each
//! job, which measurably slows small reads.

mod queue;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use parking_lot::{Mutex, RwLock};
use tokio::{sync::oneshot, task::spawn_blocking};

pub use self::queue::Capacity;
use self::queue::{Queue, Waiting};
use crate::service::{Error, Result, fairness::FairnessKey};

type SharedQueue = Arc<Mutex<Queue<Waiter>>>;

pub struct FairQueue {
    capacity: Capacity,
    queue: RwLock<SharedQueue>,
}

enum Waiter {
    Caller(oneshot::Sender<Permit>),
    Job(Box<dyn FnOnce() + Send>),
}

/// Dropping it admits the next waiter.
pub struct Permit(SharedQueue, FairnessKey);

impl FairQueue {
    pub fn new(capacity: Capacity) -> Self {
        Self { capacity, queue: RwLock::new(Arc::new(Mutex::new(Queue::new(capacity)))) }
    }

    /// A permit to hold across awaits.
    pub async fn acquire(&self, fairness_key: FairnessKey) -> Result<Permit> {
        let (sender, permit) = oneshot::channel();
        self.join(fairness_key, Waiter::Caller(sender));
        permit.await.map_err(|_| Error::Busy)
    }

    /// Runs blocking work with a permit of its own. Dropping the future cancels work that has not begun.
    pub async fn run<T: Send + 'static>(
        &self,
        fairness_key: FairnessKey,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, result_receiver) = oneshot::channel();
        let job = move || {
            if !sender.is_closed() {
                let result = catch_unwind(AssertUnwindSafe(work));
                let _caller_left = sender.send(result.unwrap_or_else(|_| Err(Error::internal("a job panicked"))));
            }
        };
        self.join(fairness_key, Waiter::Job(Box::new(job)));
        result_receiver.await.unwrap_or(Err(Error::Busy))
    }

    fn join(&self, fairness_key: FairnessKey, waiter: Waiter) {
        let current = self.queue.read();
        let admitted = current.lock().join(fairness_key, waiter);
        if let Some(waiter) = admitted {
            waiter.admit(current.clone(), fairness_key);
        }
    }

    pub fn waiting(&self) -> usize {
        self.queue.read().lock().waiting()
    }

    /// Forgets the permits whose work may never return, and fails all waiters.
    pub fn reset(&self) {
        let fresh = Arc::new(Mutex::new(Queue::new(self.capacity)));
        std::mem::replace(&mut *self.queue.write(), fresh).lock().clear();
    }
}

impl Waiting for Waiter {
    fn has_left(&self) -> bool {
        matches!(self, Self::Caller(sender) if sender.is_closed())
    }
}

impl Waiter {
    fn admit(self, queue: SharedQueue, fairness_key: FairnessKey) {
        match self {
            Self::Caller(sender) => drop(sender.send(Permit(queue, fairness_key))),
            Self::Job(_) => drop(spawn_blocking(move || self.run_jobs(queue, fairness_key))),
        }
    }

    fn run_jobs(self, queue: SharedQueue, fairness_key: FairnessKey) {
        let mut next = Some((fairness_key, self));
        while let Some((fairness_key, waiter)) = next {
            let Self::Job(job) = waiter else { return waiter.admit(queue, fairness_key) };
            job();
            next = queue.lock().release(fairness_key);
        }
    }
}

impl Permit {
    /// Runs blocking work and then releases the permit. The work goes on if its client leaves, so the work holds it.
    pub async fn spend<T: Send + 'static>(self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        blocking(move || {
            let _permit = self;
            work()
        })
        .await
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let next = self.0.lock().release(self.1);
        if let Some((fairness_key, waiter)) = next {
            waiter.admit(self.0.clone(), fairness_key);
        }
    }
}

/// Runs work off the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(Error::internal)?
}

#[cfg(test)]
mod tests {
    use std::{pin::Pin, sync::mpsc};

    use futures_util::FutureExt;

    use super::*;

    const KEY: FairnessKey = FairnessKey::SERVER;

    fn with_one_permit(max_waiting: usize) -> FairQueue {
        FairQueue::new(Capacity { permits: 1, spare: 0, max_waiting })
    }

    /// Occupies the queue's one thread until the sender is dropped.
    fn occupy(queue: &FairQueue) -> mpsc::Sender<()> {
        let (release, released) = mpsc::channel();
        queue.join(KEY, Waiter::Job(Box::new(move || assert!(released.recv().is_err()))));
        release
    }

    fn pending<Waiting: Future>(waiting: Waiting) -> Pin<Box<Waiting>> {
        let mut queued = Box::pin(waiting);
        assert!(queued.as_mut().now_or_never().is_none());
        queued
    }

    #[test]
    fn those_beyond_the_queue_are_shed() {
        let queue = with_one_permit(1);
        let permit = queue.acquire(KEY).now_or_never().unwrap().unwrap();
        let queued = pending(queue.acquire(KEY));
        assert!(matches!(queue.acquire(KEY).now_or_never(), Some(Err(Error::Busy))));

        drop(permit);
        assert!(matches!(queued.now_or_never(), Some(Ok(_))));
    }

    #[test]
    fn a_caller_who_leaves_gives_up_the_entry_and_the_permit() {
        let queue = with_one_permit(1);
        let permit = queue.acquire(KEY).now_or_never().unwrap().unwrap();
        drop(pending(queue.acquire(KEY)));
        let admitted_too_late = pending(queue.acquire(KEY));
        drop(permit);
        drop(admitted_too_late);
        assert!(matches!(queue.acquire(KEY).now_or_never(), Some(Ok(_))));
    }

    #[tokio::test]
    async fn callers_and_jobs_share_one_queue_in_order() {
        let queue = with_one_permit(3);
        let permit = queue.acquire(KEY).await.unwrap();
        let (first, second, third) =
            (pending(queue.run(KEY, || Ok(1))), pending(queue.acquire(KEY)), pending(queue.run(KEY, || Ok(3))));
        drop(permit);
        assert_eq!(first.await.unwrap(), 1);
        let permit = second.await.unwrap();
        assert_eq!(queue.waiting(), 1);
        drop(permit);
        assert_eq!(third.await.unwrap(), 3);
    }

    #[tokio::test]
    async fn work_beyond_the_queue_is_shed_and_a_reset_frees_lost_threads() {
        let queue = with_one_permit(1);
        let _stuck = occupy(&queue);
        let queued = pending(queue.run(KEY, || Ok(())));
        assert!(matches!(queue.run(KEY, || Ok(())).await, Err(Error::Busy)));

        queue.reset();
        assert!(matches!(queued.await, Err(Error::Busy)));
        assert_eq!(queue.run(KEY, || Ok(7)).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn a_permit_lasts_as_long_as_its_work_though_the_caller_leaves() {
        let queue = with_one_permit(1);
        let (release, released) = mpsc::channel::<()>();
        drop(pending(queue.acquire(KEY).await.unwrap().spend(move || Ok(released.recv()))));
        let next = pending(queue.acquire(KEY));
        drop(release);
        assert!(next.await.is_ok());
    }

    #[tokio::test]
    async fn abandoned_work_is_not_done_and_a_panic_costs_no_thread() {
        let queue = with_one_permit(2);
        let (did, done) = mpsc::channel();
        let busy = occupy(&queue);
        assert!(queue.run(KEY, move || Ok(did.send(()))).now_or_never().is_none());
        drop(busy);

        assert!(matches!(queue.run::<()>(KEY, || panic!("on purpose")).await, Err(Error::Internal(_))));
        assert_eq!(queue.run(KEY, || Ok(7)).await.unwrap(), 7);
        assert!(done.try_recv().is_err());
    }
}
