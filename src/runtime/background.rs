//! What a server does by the clock. Every server does all of it, and they do not get in each other's way.

use std::{pin::pin, time::Duration};

use actix_web::{rt::spawn, web::Data};
use tokio::time::{sleep, timeout};

use crate::{
    api::{http::rate_limit::RateLimit, state::State},
    service::{self, Db, Error, Result},
    webhook::dispatcher,
};

/// One for each chore.
pub const RESERVED_CONNECTIONS: usize = 5;

const HEARTBEAT: Duration = Duration::from_millis(500);
/// A heartbeat may be this late before logins are sent away, and then `SILENCE_PATIENCE` more before it is an outage.
const HEARTBEAT_PATIENCE: Duration = Duration::from_secs(3);
const SILENCE_PATIENCE: Duration = Duration::from_secs(2);
const FEED_TICK: Duration = Duration::from_millis(200);
const EXPIRY_TICK: Duration = Duration::from_secs(1);
const SWEEP_TICK: Duration = Duration::from_secs(60);

pub async fn start(state: &Data<State>, keep_events_days: Option<u16>) -> Result<()> {
    beat(state).await?;
    let position = state.with_reserved_db(service::event::now).await?;
    spawn(heartbeat(state.clone()));
    spawn(follow_events(state.clone(), position));
    spawn(dispatcher::dispatch(state.clone()));
    spawn(in_batches(state.clone(), EXPIRY_TICK, |db, _| {
        Ok(service::quest::expiry::expire_overdue(db)? + service::quest::sign_up::announce_starting(db)?)
    }));
    spawn(in_batches(state.clone(), SWEEP_TICK, move |db, state| {
        state.rate_limit.iter().for_each(RateLimit::forget_idle);
        Ok(service::event::retention::prune_events(db, keep_events_days)? + service::setup::sweep(db, &state.context)?)
    }));
    Ok(())
}

async fn beat(state: &State) -> Result<()> {
    let context = state.context.clone();
    state.with_reserved_db(move |db| context.keep_current(db)).await
}

async fn beat_in_time(state: &State) -> Result<()> {
    let mut beat = pin!(beat(state));
    if let Ok(outcome) = timeout(HEARTBEAT_PATIENCE, &mut beat).await {
        return outcome;
    }
    state.declare_silence();
    timeout(SILENCE_PATIENCE, beat).await.unwrap_or_else(|_| Err(Error::Unavailable("it does not answer".into())))
}

/// Keeps the bulletin fresh, and in doing so notices when the database goes and comes back.
async fn heartbeat(state: Data<State>) {
    let mut was_away = false;
    loop {
        sleep(HEARTBEAT).await;
        match beat_in_time(&state).await {
            Err(error @ Error::Unavailable(_)) => {
                state.declare_outage();
                if !std::mem::replace(&mut was_away, true) {
                    tracing::error!(cause = ?error.to_string(), "lost the database; answering 503 until it is back");
                }
            }
            // A database that makes the heartbeat wait for a lock, or refuses its write, is still there.
            answered => {
                if report(answered).is_some() && std::mem::take(&mut was_away) {
                    tracing::info!("the database is back");
                }
            }
        }
    }
}

async fn follow_events(state: Data<State>, mut position: i64) {
    loop {
        sleep(FEED_TICK).await;
        let before = position;
        report(state.feed.pump(&state, &mut position).await);
        if position > before {
            state.webhook_dispatcher.wake();
        }
    }
}

async fn in_batches(
    state: Data<State>,
    tick: Duration,
    batch: impl Fn(&mut Db, &State) -> Result<usize> + Copy + Send + 'static,
) {
    loop {
        let shared = state.clone();
        let done = report(state.with_reserved_db(move |db| batch(db, &shared)).await);
        if done.unwrap_or(0) == 0 {
            sleep(tick).await;
        }
    }
}

/// An outage is the heartbeat's to report, once.
pub fn report<T>(outcome: Result<T>) -> Option<T> {
    if let Err(Error::Internal(cause)) = &outcome {
        tracing::error!(?cause, "a background chore failed");
    }
    outcome.ok()
}
