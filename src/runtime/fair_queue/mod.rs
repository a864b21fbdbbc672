//! Bounds how many requests hold a costly turn at once, and how many may wait for one. The rest are shed.
//! `line.rs` shares the turns fairly.
//!
//! A thread that ends a job takes the next without sleeping. On tokio's semaphore, which wakes a task and a thread for
//! each job, the benchmark's smallest read ran 13% slower and took 17% more of the server's CPU.

mod queue;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use parking_lot::{Mutex, RwLock};
use tokio::{sync::oneshot, task::spawn_blocking};

pub use self::queue::Size;
use self::queue::{Line, Waiting};
use crate::service::{Error, Result, fairness::FairnessKey};

type SharedLine = Arc<Mutex<Line<Waiter>>>;

pub struct FairQueue {
    size: Size,
    line: RwLock<SharedLine>,
}

enum Waiter {
    Caller(oneshot::Sender<Permit>),
    Job(Box<dyn FnOnce() + Send>),
}

/// Dropping it lets the next in.
pub struct Permit(SharedLine, FairnessKey);

impl FairQueue {
    pub fn new(size: Size) -> Self {
        Self { size, line: RwLock::new(Arc::new(Mutex::new(Line::new(size)))) }
    }

    /// A turn to hold across awaits.
    pub async fn enter(&self, fairness_key: FairnessKey) -> Result<Permit> {
        let (give, given) = oneshot::channel();
        self.join(fairness_key, Waiter::Caller(give));
        given.await.map_err(|_| Error::Busy)
    }

    /// Runs blocking work in a turn of its own. Dropping the future cancels work that has not begun.
    pub async fn run<T: Send + 'static>(
        &self,
        fairness_key: FairnessKey,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let job = move || {
            if !answer.is_closed() {
                let outcome = catch_unwind(AssertUnwindSafe(work));
                let _caller_left = answer.send(outcome.unwrap_or_else(|_| Err(Error::internal("a job panicked"))));
            }
        };
        self.join(fairness_key, Waiter::Job(Box::new(job)));
        answered.await.unwrap_or(Err(Error::Busy))
    }

    fn join(&self, fairness_key: FairnessKey, waiter: Waiter) {
        let current = self.line.read();
        let admitted = current.lock().join(fairness_key, waiter);
        if let Some(waiter) = admitted {
            waiter.admit(current.clone(), fairness_key);
        }
    }

    pub fn waiting(&self) -> usize {
        self.line.read().lock().waiting()
    }

    /// Writes off the turns whose work may never return, and sends away those who wait for them.
    pub fn reset(&self) {
        let fresh = Arc::new(Mutex::new(Line::new(self.size)));
        std::mem::replace(&mut *self.line.write(), fresh).lock().send_away();
    }
}

impl Waiting for Waiter {
    fn has_left(&self) -> bool {
        matches!(self, Self::Caller(give) if give.is_closed())
    }
}

impl Waiter {
    fn admit(self, line: SharedLine, fairness_key: FairnessKey) {
        match self {
            Self::Caller(give) => drop(give.send(Permit(line, fairness_key))),
            Self::Job(_) => drop(spawn_blocking(move || self.work_through(line, fairness_key))),
        }
    }

    fn work_through(self, line: SharedLine, fairness_key: FairnessKey) {
        let mut next = Some((fairness_key, self));
        while let Some((fairness_key, waiter)) = next {
            let Self::Job(job) = waiter else { return waiter.admit(line, fairness_key) };
            job();
            next = line.lock().pass_on(fairness_key);
        }
    }
}

impl Permit {
    /// Ends the turn with blocking work. That goes on when its client leaves, so it is the work that keeps the turn.
    pub async fn spend<T: Send + 'static>(self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        blocking(move || {
            let _turn = self;
            work()
        })
        .await
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let next = self.0.lock().pass_on(self.1);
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

    const ASKER: FairnessKey = FairnessKey::SERVER;

    fn narrow(max_waiting: usize) -> FairQueue {
        FairQueue::new(Size { width: 1, spare: 0, max_waiting })
    }

    /// Occupies the gate's one thread until the sender is dropped.
    fn occupy(gate: &FairQueue) -> mpsc::Sender<()> {
        let (release, released) = mpsc::channel();
        gate.join(ASKER, Waiter::Job(Box::new(move || assert!(released.recv().is_err()))));
        release
    }

    fn queue<Waiting: Future>(waiting: Waiting) -> Pin<Box<Waiting>> {
        let mut queued = Box::pin(waiting);
        assert!(queued.as_mut().now_or_never().is_none());
        queued
    }

    #[test]
    fn those_beyond_the_queue_are_shed() {
        let gate = narrow(1);
        let turn = gate.enter(ASKER).now_or_never().unwrap().unwrap();
        let queued = queue(gate.enter(ASKER));
        assert!(matches!(gate.enter(ASKER).now_or_never(), Some(Err(Error::Busy))));

        drop(turn);
        assert!(matches!(queued.now_or_never(), Some(Ok(_))));
    }

    #[test]
    fn a_caller_who_leaves_gives_up_the_place_and_the_turn() {
        let gate = narrow(1);
        let turn = gate.enter(ASKER).now_or_never().unwrap().unwrap();
        drop(queue(gate.enter(ASKER)));
        let admitted_too_late = queue(gate.enter(ASKER));
        drop(turn);
        drop(admitted_too_late);
        assert!(matches!(gate.enter(ASKER).now_or_never(), Some(Ok(_))));
    }

    #[tokio::test]
    async fn callers_and_jobs_share_one_line_in_order() {
        let gate = narrow(3);
        let turn = gate.enter(ASKER).await.unwrap();
        let (first, second, third) =
            (queue(gate.run(ASKER, || Ok(1))), queue(gate.enter(ASKER)), queue(gate.run(ASKER, || Ok(3))));
        drop(turn);
        assert_eq!(first.await.unwrap(), 1);
        let turn = second.await.unwrap();
        assert_eq!(gate.waiting(), 1);
        drop(turn);
        assert_eq!(third.await.unwrap(), 3);
    }

    #[tokio::test]
    async fn work_beyond_the_queue_is_shed_and_a_reset_frees_lost_threads() {
        let gate = narrow(1);
        let _stuck = occupy(&gate);
        let queued = queue(gate.run(ASKER, || Ok(())));
        assert!(matches!(gate.run(ASKER, || Ok(())).await, Err(Error::Busy)));

        gate.reset();
        assert!(matches!(queued.await, Err(Error::Busy)));
        assert_eq!(gate.run(ASKER, || Ok(7)).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn a_turn_lasts_as_long_as_its_work_though_the_caller_leaves() {
        let (gate, (release, released)) = (narrow(1), mpsc::channel::<()>());
        drop(queue(gate.enter(ASKER).await.unwrap().spend(move || Ok(released.recv()))));
        let next = queue(gate.enter(ASKER));
        drop(release);
        assert!(next.await.is_ok());
    }

    #[tokio::test]
    async fn abandoned_work_is_not_done_and_a_panic_costs_no_thread() {
        let (gate, (did, done)) = (narrow(2), mpsc::channel());
        let busy = occupy(&gate);
        assert!(gate.run(ASKER, move || Ok(did.send(()))).now_or_never().is_none());
        drop(busy);

        assert!(matches!(gate.run::<()>(ASKER, || panic!("on purpose")).await, Err(Error::Internal(_))));
        assert_eq!(gate.run(ASKER, || Ok(7)).await.unwrap(), 7);
        assert!(done.try_recv().is_err());
    }
}
