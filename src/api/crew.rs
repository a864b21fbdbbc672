//! Runs blocking work a few jobs at a time, and sheds what cannot wait. A thread that ends a job takes the next without
//! sleeping, since waking one costs as much as a small query.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use parking_lot::{Mutex, RwLock};
use tokio::sync::oneshot;

use crate::service::{Error, Result};

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Shift {
    waiting: VecDeque<Job>,
    threads: usize,
}

pub struct Crew {
    width: usize,
    max_waiting: usize,
    shift: RwLock<Arc<Mutex<Shift>>>,
}

impl Crew {
    pub fn new(width: usize, max_waiting: usize) -> Self {
        Self { width, max_waiting, shift: RwLock::default() }
    }

    /// Dropping the future cancels work that has not begun.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        self.hand_in(Box::new(move || {
            if !answer.is_closed() {
                let outcome = catch_unwind(AssertUnwindSafe(work));
                let _caller_left = answer.send(outcome.unwrap_or_else(|_| Err(Error::internal("a job panicked"))));
            }
        }));
        answered.await.unwrap_or(Err(Error::Busy))
    }

    /// Drops the job if there is no room for it.
    fn hand_in(&self, job: Job) {
        let current = self.shift.read();
        let mut shift = current.lock();
        if shift.threads < self.width {
            shift.threads += 1;
            drop(shift);
            let shift = current.clone();
            tokio::task::spawn_blocking(move || work_through(&shift, job));
        } else if shift.waiting.len() < self.max_waiting {
            shift.waiting.push_back(job);
        }
    }

    pub fn waiting(&self) -> usize {
        self.shift.read().lock().waiting.len()
    }

    /// Writes off the threads whose work may never return, and sends away those who wait for them.
    pub fn reset(&self) {
        std::mem::take(&mut *self.shift.write()).lock().waiting.clear();
    }
}

fn work_through(shift: &Mutex<Shift>, first: Job) {
    let mut next = Some(first);
    while let Some(job) = next {
        job();
        let mut shift = shift.lock();
        next = shift.waiting.pop_front();
        shift.threads -= usize::from(next.is_none());
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::FutureExt;

    use super::*;

    /// Occupies the crew's one thread until the sender is dropped.
    fn occupy(crew: &Crew) -> mpsc::Sender<()> {
        let (release, released) = mpsc::channel();
        crew.hand_in(Box::new(move || assert!(released.recv().is_err())));
        release
    }

    #[tokio::test]
    async fn work_beyond_the_queue_is_shed_and_a_reset_frees_lost_threads() {
        let crew = Crew::new(1, 1);
        let _stuck = occupy(&crew);
        let mut queued = Box::pin(crew.run(|| Ok(())));
        assert!(queued.as_mut().now_or_never().is_none());
        assert!(matches!(crew.run(|| Ok(())).await, Err(Error::Busy)));

        crew.reset();
        assert!(matches!(queued.await, Err(Error::Busy)));
        assert_eq!(crew.run(|| Ok(7)).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn abandoned_work_is_not_done_and_a_panic_costs_no_thread() {
        let (crew, (did, done)) = (Crew::new(1, 2), mpsc::channel());
        let busy = occupy(&crew);
        assert!(crew.run(move || Ok(did.send(()))).now_or_never().is_none());
        drop(busy);

        assert!(matches!(crew.run::<()>(|| panic!("on purpose")).await, Err(Error::Internal(_))));
        assert_eq!(crew.run(|| Ok(7)).await.unwrap(), 7);
        assert!(done.try_recv().is_err());
    }
}
