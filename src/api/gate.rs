//! Bounds how many requests hold a costly turn at once, and how many may wait for one. The rest are shed.
//!
//! A thread that ends a job takes the next without sleeping. On tokio's semaphore, which wakes a task and a thread for
//! each job, the benchmark's smallest read ran 13% slower and took 17% more of the server's CPU.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use parking_lot::{Mutex, RwLock};
use tokio::{sync::oneshot, task::spawn_blocking};

use crate::service::{Error, Result};

pub struct Gate {
    width: usize,
    max_waiting: usize,
    line: RwLock<Arc<Mutex<Line>>>,
}

#[derive(Default)]
struct Line {
    turns_held: usize,
    waiting: VecDeque<Waiter>,
}

enum Waiter {
    Caller(oneshot::Sender<Turn>),
    Job(Box<dyn FnOnce() + Send>),
}

/// Dropping it lets the next in.
pub struct Turn(Arc<Mutex<Line>>);

impl Gate {
    pub fn new(width: usize, max_waiting: usize) -> Self {
        Self { width, max_waiting, line: RwLock::default() }
    }

    /// A turn to hold across awaits.
    pub async fn enter(&self) -> Result<Turn> {
        let (give, given) = oneshot::channel();
        self.join(Waiter::Caller(give));
        given.await.map_err(|_| Error::Busy)
    }

    /// Runs blocking work in a turn of its own. Dropping the future cancels work that has not begun.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        self.join(Waiter::Job(Box::new(move || {
            if !answer.is_closed() {
                let outcome = catch_unwind(AssertUnwindSafe(work));
                let _caller_left = answer.send(outcome.unwrap_or_else(|_| Err(Error::internal("a job panicked"))));
            }
        })));
        answered.await.unwrap_or(Err(Error::Busy))
    }

    /// Drops the waiter if there is no room for it.
    fn join(&self, waiter: Waiter) {
        let current = self.line.read();
        let mut line = current.lock();
        if line.turns_held < self.width {
            line.turns_held += 1;
            drop(line);
            waiter.admit(current.clone());
        } else if line.has_room(self.max_waiting) {
            line.waiting.push_back(waiter);
        }
    }

    pub fn waiting(&self) -> usize {
        self.line.read().lock().waiting.len()
    }

    /// Writes off the turns whose work may never return, and sends away those who wait for them.
    pub fn reset(&self) {
        std::mem::take(&mut *self.line.write()).lock().waiting.clear();
    }
}

impl Line {
    fn has_room(&mut self, max_waiting: usize) -> bool {
        if self.waiting.len() >= max_waiting {
            self.waiting.retain(|waiter| !waiter.has_left());
        }
        self.waiting.len() < max_waiting
    }

    /// Ends a turn, and gives the waiter who has it now.
    fn pass_on(&mut self) -> Option<Waiter> {
        let next = std::iter::from_fn(|| self.waiting.pop_front()).find(|waiter| !waiter.has_left());
        self.turns_held -= usize::from(next.is_none());
        next
    }
}

impl Waiter {
    fn has_left(&self) -> bool {
        matches!(self, Self::Caller(give) if give.is_closed())
    }

    fn admit(self, line: Arc<Mutex<Line>>) {
        match self {
            Self::Caller(give) => drop(give.send(Turn(line))),
            Self::Job(_) => drop(spawn_blocking(move || self.work_through(line))),
        }
    }

    fn work_through(self, line: Arc<Mutex<Line>>) {
        let mut next = Some(self);
        while let Some(waiter) = next {
            let Self::Job(job) = waiter else { return waiter.admit(line) };
            job();
            next = line.lock().pass_on();
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let next = self.0.lock().pass_on();
        if let Some(waiter) = next {
            waiter.admit(self.0.clone());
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

    /// Occupies the gate's one thread until the sender is dropped.
    fn occupy(gate: &Gate) -> mpsc::Sender<()> {
        let (release, released) = mpsc::channel();
        gate.join(Waiter::Job(Box::new(move || assert!(released.recv().is_err()))));
        release
    }

    fn queue<Waiting: Future>(waiting: Waiting) -> Pin<Box<Waiting>> {
        let mut queued = Box::pin(waiting);
        assert!(queued.as_mut().now_or_never().is_none());
        queued
    }

    #[test]
    fn those_beyond_the_queue_are_shed() {
        let gate = Gate::new(1, 1);
        let turn = gate.enter().now_or_never().unwrap().unwrap();
        let queued = queue(gate.enter());
        assert!(matches!(gate.enter().now_or_never(), Some(Err(Error::Busy))));

        drop(turn);
        assert!(matches!(queued.now_or_never(), Some(Ok(_))));
    }

    #[test]
    fn a_caller_who_leaves_gives_up_the_place_and_the_turn() {
        let gate = Gate::new(1, 1);
        let turn = gate.enter().now_or_never().unwrap().unwrap();
        drop(queue(gate.enter()));
        let admitted_too_late = queue(gate.enter());
        drop(turn);
        drop(admitted_too_late);
        assert!(matches!(gate.enter().now_or_never(), Some(Ok(_))));
    }

    #[tokio::test]
    async fn callers_and_jobs_share_one_line_in_order() {
        let gate = Gate::new(1, 3);
        let turn = gate.enter().await.unwrap();
        let (first, second, third) = (queue(gate.run(|| Ok(1))), queue(gate.enter()), queue(gate.run(|| Ok(3))));
        drop(turn);
        assert_eq!(first.await.unwrap(), 1);
        let turn = second.await.unwrap();
        assert_eq!(gate.waiting(), 1);
        drop(turn);
        assert_eq!(third.await.unwrap(), 3);
    }

    #[tokio::test]
    async fn work_beyond_the_queue_is_shed_and_a_reset_frees_lost_threads() {
        let gate = Gate::new(1, 1);
        let _stuck = occupy(&gate);
        let queued = queue(gate.run(|| Ok(())));
        assert!(matches!(gate.run(|| Ok(())).await, Err(Error::Busy)));

        gate.reset();
        assert!(matches!(queued.await, Err(Error::Busy)));
        assert_eq!(gate.run(|| Ok(7)).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn abandoned_work_is_not_done_and_a_panic_costs_no_thread() {
        let (gate, (did, done)) = (Gate::new(1, 2), mpsc::channel());
        let busy = occupy(&gate);
        assert!(gate.run(move || Ok(did.send(()))).now_or_never().is_none());
        drop(busy);

        assert!(matches!(gate.run::<()>(|| panic!("on purpose")).await, Err(Error::Internal(_))));
        assert_eq!(gate.run(|| Ok(7)).await.unwrap(), 7);
        assert!(done.try_recv().is_err());
    }
}
