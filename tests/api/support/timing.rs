//! Waiting for conditions, and running things at the same moment.

use std::panic::resume_unwind;
use std::sync::Barrier;
use std::thread;
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

/// How long a test waits for something that should come at once; generous, for loaded machines.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// Polls until `probe` finds something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < TIMEOUT, "gave up waiting until {what}");
        thread::sleep((start.elapsed() / 8).clamp(Duration::from_millis(5), Duration::from_millis(200)));
    }
}

/// Polls until `condition` holds.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// Runs `action` on each input, each in its own thread, all released together. Results keep the inputs' order.
pub fn at_once<I: Send, T: Send>(inputs: impl IntoIterator<Item = I>, action: impl Fn(I) -> T + Sync) -> Vec<T> {
    let inputs: Vec<I> = inputs.into_iter().collect();
    let barrier = Barrier::new(inputs.len());
    let released = |input| {
        barrier.wait();
        action(input)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = inputs.into_iter().map(|input| scope.spawn(|| released(input))).collect();
        threads.into_iter().map(join).collect()
    })
}

/// Runs two different actions at the same moment.
pub fn both<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    let barrier = Barrier::new(2);
    thread::scope(|scope| {
        let first = scope.spawn(|| {
            barrier.wait();
            first()
        });
        barrier.wait();
        let second = second();
        (join(first), second)
    })
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}
