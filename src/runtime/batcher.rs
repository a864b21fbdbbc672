//! Gathers a guild's short requests that are already waiting, so that they take one turn at the database together.
//!
//! A request that finds a driver free goes at once, alone. Only while all are out do others gather behind it.

use std::{
    cell::Cell,
    collections::{HashMap, VecDeque},
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use actix_web::web::Data;
use parking_lot::Mutex;
use tokio::{runtime::Handle, sync::oneshot};

use crate::{
    api::{http::Reply, state::State},
    domain::types::ids::GuildId,
    service::{
        Db, Epoch, Error, Result,
        batch::{self, Job, Play, Played},
        fairness::{FairnessKey, Group, Member},
    },
};

const LARGEST_BATCH: usize = 32;
/// The line is first come, first served. Those beyond it, or who have a whole batch in it already, go alone through the
/// gate that shares turns fairly.
const LONGEST_LINE: usize = 256;

/// Reads have lines of their own, so that none waits for a commit.
pub struct Batches {
    reads: Lines<Read>,
    plays: Lines<Write>,
    /// The server's own, since a worker's ends with its last connection.
    runtime: Handle,
}

impl Default for Batches {
    fn default() -> Self {
        // Two at least, so that one batch is gathered while another commits. More than the cores only makes them smaller.
        let drivers = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        Self { reads: Lines::new(drivers), plays: Lines::new(drivers), runtime: Handle::current() }
    }
}

impl Batches {
    pub fn waiting(&self) -> usize {
        self.reads.waiting() + self.plays.waiting()
    }
}

/// A batch holds requests that were admitted in one epoch.
type LineKey = (GuildId, Option<Epoch>);

struct Lines<R> {
    /// How many batches of one guild may be under way.
    drivers: usize,
    by_guild: Mutex<HashMap<LineKey, Line<R>>>,
}

struct Line<R> {
    drivers: usize,
    waiting: VecDeque<(Member, R)>,
}

trait Rider: Sized + Send + 'static {
    fn lines(state: &State) -> &Lines<Self>;
    /// The error is the connection's.
    fn ride(db: &mut Db, riders: Vec<Self>) -> Result<()>;
    /// For one who got no turn.
    fn strand(self, error: Error);
}

impl<R> Lines<R> {
    fn new(drivers: usize) -> Self {
        Self { drivers, by_guild: Mutex::default() }
    }

    /// Each driver that has no turn yet is counted at the gate, for one of these.
    fn waiting(&self) -> usize {
        self.by_guild.lock().values().map(|line| line.waiting.len().saturating_sub(line.drivers)).sum()
    }

    fn is_full(&self, key: LineKey, fairness_key: FairnessKey) -> bool {
        self.by_guild.lock().get(&key).is_some_and(|Line { waiting, .. }| {
            let theirs = waiting.iter().filter(|(member, _)| *member == fairness_key.member);
            waiting.len() >= LONGEST_LINE || theirs.count() >= LARGEST_BATCH
        })
    }

    /// Whether the rider needs a new driver.
    fn join(&self, key: LineKey, fairness_key: FairnessKey, rider: R) -> bool {
        let mut lines = self.by_guild.lock();
        let line = lines.entry(key).or_insert_with(|| Line { drivers: 0, waiting: VecDeque::new() });
        line.waiting.push_back((fairness_key.member, rider));
        let needs_driver = line.drivers < self.drivers;
        line.drivers += usize::from(needs_driver);
        needs_driver
    }

    fn next_batch(&self, key: LineKey) -> Vec<R> {
        let take = |line: &mut Line<R>| {
            line.waiting.drain(..line.waiting.len().min(LARGEST_BATCH)).map(|(_, rider)| rider).collect()
        };
        self.by_guild.lock().get_mut(&key).map(take).unwrap_or_default()
    }

    /// Lets a driver go, unless somebody waits.
    fn dismiss(&self, key: LineKey) -> bool {
        let mut lines = self.by_guild.lock();
        let Some(line) = lines.get_mut(&key).filter(|line| line.waiting.is_empty()) else { return false };
        line.drivers -= 1;
        if line.drivers == 0 {
            lines.remove(&key);
        }
        true
    }
}

fn board<R: Rider>(state: &Data<State>, guild: GuildId, fairness_key: FairnessKey, rider: R) {
    if R::lines(state).join((guild, fairness_key.epoch), fairness_key, rider) {
        state.batches.runtime.spawn(drive::<R>(state.clone().into_inner(), (guild, fairness_key.epoch)));
    }
}

/// Each batch takes a turn of its own, so that a busy guild keeps no other waiting.
async fn drive<R: Rider>(state: Arc<State>, key: LineKey) {
    let (guild, epoch) = key;
    loop {
        let had_turn = Arc::new(AtomicBool::new(false));
        let (shared, has_turn) = (state.clone(), had_turn.clone());
        let turn = state.with_db(FairnessKey::SERVER.within(Group::Guild(guild)).in_epoch(epoch), move |db| {
            has_turn.store(true, Ordering::Relaxed);
            R::ride(db, R::lines(&shared).next_batch(key))
        });
        if let Err(error) = turn.await
            && !had_turn.load(Ordering::Relaxed)
        {
            let copy = || match &error {
                Error::Unavailable(cause) => Error::Unavailable(cause.clone()),
                Error::RulesChanged => Error::RulesChanged,
                _ => Error::Busy,
            };
            R::lines(&state).next_batch(key).into_iter().for_each(|rider| rider.strand(copy()));
        }
        if R::lines(&state).dismiss(key) {
            return;
        }
    }
}

/// Gives the cause if it lost the connection.
type Read = Box<dyn FnOnce(Result<&mut Db>) -> Option<String> + Send>;

impl Rider for Read {
    fn lines(state: &State) -> &Lines<Self> {
        &state.batches.reads
    }

    fn ride(db: &mut Db, reads: Vec<Self>) -> Result<()> {
        let lost = Rc::new(Cell::new(None));
        let job = |read: Self| {
            let lost = lost.clone();
            Box::new(move |db: &mut Db| {
                let cause = read(Ok(db));
                lost.set(cause.or(lost.take()));
            }) as Job
        };
        batch::read(db, reads.into_iter().map(job));
        lost.take().map_or(Ok(()), |cause| Err(Error::Unavailable(cause)))
    }

    fn strand(self, error: Error) {
        self(Err(error));
    }
}

type Write = (Play<Reply>, oneshot::Sender<Played<Reply>>);

impl Rider for Write {
    fn lines(state: &State) -> &Lines<Self> {
        &state.batches.plays
    }

    fn ride(db: &mut Db, mut plays: Vec<Self>) -> Result<()> {
        plays.retain(|(_, answer)| !answer.is_closed());
        batch::play(db, plays, |answer, played| drop(answer.send(played)))
    }

    fn strand(self, error: Error) {
        let _caller_left = self.1.send(Played::Done(Err(error)));
    }
}

/// For work that only reads, and about as little in any guild.
pub async fn read<T: Send + 'static>(
    state: &Data<State>,
    guild: GuildId,
    fairness_key: FairnessKey,
    work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
) -> Result<T> {
    if state.batches.reads.is_full((guild, fairness_key.epoch), fairness_key) {
        return state.with_db(fairness_key, work).await;
    }
    let (answer, answered) = oneshot::channel();
    let read: Read = Box::new(move |db| {
        let outcome = if answer.is_closed() { Err(Error::Busy) } else { db.and_then(work) };
        let lost = if let Err(Error::Unavailable(cause)) = &outcome { Some(cause.clone()) } else { None };
        let _caller_left = answer.send(outcome);
        lost
    });
    board(state, guild, fairness_key, read);
    State::in_time(async { answered.await.map_err(Error::internal)? }).await
}

pub async fn play(
    state: &Data<State>,
    guild: GuildId,
    fairness_key: FairnessKey,
    play: Play<Reply>,
) -> Result<Played<Reply>> {
    if state.batches.plays.is_full((guild, fairness_key.epoch), fairness_key) {
        return Ok(Played::Left(play));
    }
    let (answer, answered) = oneshot::channel();
    board(state, guild, fairness_key, (play, answer));
    answered.await.map_err(Error::internal)
}
