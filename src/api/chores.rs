//! What a server does by the clock. Every server does all of it, and they do not get in each other's way.

use std::time::Duration;

use actix_web::{rt::spawn, web::Data};
use tokio::time::{sleep, timeout};

use super::{couriers, state::State};
use crate::service::{self, Db, Error, Result, hall::Hall};

/// One for each chore.
pub const RESERVED_CONNECTIONS: u32 = 5;

const HEARTBEAT: Duration = Duration::from_millis(500);
const HEARTBEAT_PATIENCE: Duration = Duration::from_secs(3);
const FEED_TICK: Duration = Duration::from_millis(200);
const EXPIRY_TICK: Duration = Duration::from_secs(1);
const SWEEP_TICK: Duration = Duration::from_secs(60);

pub async fn start(state: &Data<State>) -> Result<()> {
    refresh_bulletin(state).await?;
    let position = state.with_reserved_db(service::event::now).await?;
    spawn(heartbeat(state.clone()));
    spawn(follow_events(state.clone(), position));
    spawn(couriers::dispatch(state.clone()));
    spawn(in_batches(state.clone(), EXPIRY_TICK, |db, _| service::progress::expire_overdue(db)));
    spawn(in_batches(state.clone(), SWEEP_TICK, service::setup::sweep));
    Ok(())
}

async fn refresh_bulletin(state: &State) -> Result<()> {
    let hall = state.hall.clone();
    state.with_reserved_db(move |db| hall.bulletin.refresh(db)).await
}

/// Keeps the bulletin fresh, and in doing so notices when the database goes and comes back.
async fn heartbeat(state: Data<State>) {
    let mut was_away = false;
    loop {
        sleep(HEARTBEAT).await;
        let beat = timeout(HEARTBEAT_PATIENCE, refresh_bulletin(&state)).await;
        match beat.unwrap_or_else(|_| Err(Error::Away("it does not answer".into()))) {
            Ok(()) if std::mem::take(&mut was_away) => tracing::info!("the database is back"),
            Ok(()) => {}
            Err(error) => {
                state.declare_outage();
                if !std::mem::replace(&mut was_away, true) {
                    tracing::error!(cause = ?error.to_string(), "lost the database; answering 503 until it is back");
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
            state.couriers.stir();
        }
    }
}

async fn in_batches(state: Data<State>, tick: Duration, batch: fn(&mut Db, &Hall) -> Result<usize>) {
    loop {
        let hall = state.hall.clone();
        let done = report(state.with_reserved_db(move |db| batch(db, &hall)).await);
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
