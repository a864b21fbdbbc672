//! Periodic jobs. Every server runs all of them, and servers do not interfere with each other.

use std::{pin::pin, sync::Arc, time::Duration};

use actix_web::rt::spawn;
use tokio::time::{sleep, timeout};

use super::{
    database::{Access, Database},
    event_stream::Feed,
};
use crate::service::{self, Db, Error, Result, context::AppContext};

/// One for each job here, and one for webhooks.
pub const RESERVED_CONNECTIONS: usize = 5;

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);
/// Once a heartbeat is this late, the database counts as unresponsive, and logins that wait are refused.
const UNRESPONSIVE_AFTER: Duration = Duration::from_secs(3);
/// After this much longer, it is an outage.
const OUTAGE_AFTER: Duration = Duration::from_secs(2);
const FEED_INTERVAL: Duration = Duration::from_millis(200);
/// For what falls due by the clock: windows, deadlines, seatings and reminders.
const DUE_INTERVAL: Duration = Duration::from_secs(1);
const CLEANUP_INTERVAL: Duration = Duration::from_secs(60);

/// `on_events` is called whenever there are new events, from any server.
pub async fn start(
    database: &Arc<Database>,
    feed: Arc<Feed>,
    on_events: impl Fn() + 'static,
    keep_events_days: Option<u16>,
) -> Result<()> {
    refresh(database).await?;
    let position = database.run(Access::Background, service::event::now).await?;
    spawn(heartbeat(database.clone()));
    spawn(follow_events(feed, position, on_events));
    spawn(repeat(database.clone(), DUE_INTERVAL, |db, _| {
        use service::quest::{expiry, reminder, seating};
        // Each runs even if another fails.
        let done = [
            service::economy::shop::announce_due(db),
            service::quest::window::announce_due(db),
            expiry::expire_overdue(db),
            seating::seat_due(db),
            reminder::remind_due(db),
        ];
        done.into_iter().sum()
    }));
    spawn(repeat(database.clone(), CLEANUP_INTERVAL, move |db, context| {
        match service::event::retention::prune_events(db, keep_events_days)? + service::cleanup::sweep(db, context)? {
            // It costs more than the others when there is nothing to delete, so it waits until they are done.
            0 => Ok(usize::from(service::notification::sweep(db)?) + service::people::erasure::resume(db)?),
            deleted => Ok(deleted),
        }
    }));
    Ok(())
}

async fn refresh(database: &Database) -> Result<()> {
    let context = database.context.clone();
    database.run(Access::Background, move |db| context.keep_current(db)).await
}

async fn refresh_in_time(database: &Database) -> Result<()> {
    let mut refresh = pin!(refresh(database));
    if let Ok(result) = timeout(UNRESPONSIVE_AFTER, &mut refresh).await {
        return result;
    }
    database.declare_unresponsive();
    timeout(OUTAGE_AFTER, refresh).await.unwrap_or_else(|_| Err(Error::Unavailable("it does not answer".into())))
}

/// Keeps the auth cache fresh, and in doing so notices when an outage begins and ends.
async fn heartbeat(database: Arc<Database>) {
    let mut was_down = false;
    loop {
        sleep(HEARTBEAT_INTERVAL).await;
        match refresh_in_time(&database).await {
            Err(error @ Error::Unavailable(_)) => {
                database.declare_outage();
                if !std::mem::replace(&mut was_down, true) {
                    tracing::error!(cause = ?error.to_string(), "lost the database; answering 503 until it is back");
                }
            }
            // A database that makes the heartbeat wait for a lock, or refuses its write, is still up.
            answered => {
                if log_failure(answered).is_some() && std::mem::take(&mut was_down) {
                    tracing::info!("the database is back");
                }
            }
        }
    }
}

async fn follow_events(feed: Arc<Feed>, mut position: i64, on_events: impl Fn()) {
    loop {
        sleep(FEED_INTERVAL).await;
        let before = position;
        log_failure(feed.publish_new(&mut position).await);
        if position > before {
            on_events();
        }
    }
}

/// `job` does a limited amount of work and says how much. It runs again at once unless that was none.
async fn repeat(
    database: Arc<Database>,
    interval: Duration,
    job: impl Fn(&mut Db, &AppContext) -> Result<usize> + Copy + Send + 'static,
) {
    loop {
        let context = database.context.clone();
        let done = log_failure(database.run(Access::Background, move |db| job(db, &context)).await);
        if done.unwrap_or(0) == 0 {
            sleep(interval).await;
        }
    }
}

/// Logs only internal errors, since the heartbeat logs an outage, once.
pub fn log_failure<T>(result: Result<T>) -> Option<T> {
    if let Err(Error::Internal(cause)) = &result {
        tracing::error!(?cause, "a background job failed");
    }
    result.ok()
}
