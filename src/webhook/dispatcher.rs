//! Runs the webhooks' deliveries. One task a server asks which are behind, and only when that may have changed.

use std::time::{Duration, Instant};

use actix_web::{rt::spawn, web::Data};
use tokio::{
    sync::{Mutex, Notify, oneshot, watch},
    time::{sleep, timeout},
};

use super::{sender::Sender, slots::Slots};
use crate::{
    api::{routes::event::EventBody, state::State},
    domain::{
        types::ids::{GuildId, WebhookId},
        webhook::{
            address::AddressGuard,
            attempt::{Attempt, TIME_TO_ANSWER},
        },
    },
    runtime::background::report,
    service::{
        Db, Error, Result,
        webhook::delivery::{self, Behind, Post, Test},
    },
};

const BETWEEN_ROUNDS: Duration = Duration::from_millis(50);
const AFTER_AN_ERROR: Duration = Duration::from_secs(1);

pub struct Dispatcher {
    post: Post,
    stirred: Notify,
    slots: watch::Sender<Slots>,
    /// They share one reserved connection, so that no number of them takes a request's.
    connection: Mutex<()>,
}

impl Dispatcher {
    pub fn new(guard: AddressGuard, public_url: String) -> Self {
        Self {
            post: Post { sender: Sender::new(guard), public_url, as_json: EventBody::json },
            stirred: Notify::new(),
            slots: watch::Sender::default(),
            connection: Mutex::default(),
        }
    }

    pub fn guard(&self) -> AddressGuard {
        self.post.sender.guard.clone()
    }

    /// Says that a webhook may have become due. Every change of one writes an event, so all servers hear of it.
    pub fn wake(&self) {
        self.stirred.notify_one();
    }

    /// Waits for the stints under way to be recorded, so that a stop repeats no event.
    pub async fn finish(&self) {
        let mut slots = self.slots.subscribe();
        let _gave_up = timeout(TIME_TO_ANSWER + 2 * AFTER_AN_ERROR, slots.wait_for(Slots::are_all_free)).await.is_err();
    }
}

pub async fn dispatch(state: Data<State>) {
    loop {
        let behind = report(with_db(&state, delivery::behind).await);
        if *state.closing.borrow() {
            return;
        }
        let wait = behind.map_or(AFTER_AN_ERROR, |behind| send_out(&state, behind));
        sleep(BETWEEN_ROUNDS).await;
        let _stirred_or_due =
            timeout(wait.saturating_sub(BETWEEN_ROUNDS), state.webhook_dispatcher.stirred.notified()).await;
    }
}

/// Starts a stint for each that is due and gets a slot, and gives the time until the next is due.
fn send_out(state: &Data<State>, behind: Vec<Behind>) -> Duration {
    let mut chosen = Vec::new();
    state.webhook_dispatcher.slots.send_modify(|slots| chosen = slots.assign(&behind));
    for (guild, id) in chosen {
        let state = state.clone();
        spawn(async move {
            let mut sending = Duration::ZERO;
            match report(deliver(&state, guild, id).await) {
                Some(took) => sending = took,
                None => sleep(AFTER_AN_ERROR).await,
            }
            state.webhook_dispatcher.slots.send_modify(|slots| slots.release(id, sending));
            state.webhook_dispatcher.wake();
        });
    }
    behind.iter().map(|webhook| webhook.wait).filter(|wait| !wait.is_zero()).min().unwrap_or(Duration::MAX)
}

/// Gives how long the receiver took.
async fn deliver(state: &State, guild: GuildId, id: WebhookId) -> Result<Duration> {
    let Some(stint) = with_db(state, move |db| delivery::claim(db, guild, id)).await? else {
        return Ok(Duration::ZERO);
    };
    let (post, began) = (state.webhook_dispatcher.post.clone(), Instant::now());
    let report = on_its_own_thread(move || stint.run(&post)).await?;
    let took = began.elapsed();
    with_db(state, move |db| delivery::record(db, &report)).await?;
    Ok(took)
}

pub async fn test(state: &State, test: Test) -> Result<Attempt> {
    let post = state.webhook_dispatcher.post.clone();
    let (test, verdict) = on_its_own_thread(move || test.run(&post).map(|verdict| (test, verdict))).await?;
    let verdict = with_db(state, move |db| test.record(db, &verdict).map(|()| verdict)).await?;
    state.webhook_dispatcher.wake();
    Ok(verdict)
}

async fn with_db<T: Send + 'static>(
    state: &State,
    work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
) -> Result<T> {
    let _turn = state.webhook_dispatcher.connection.lock().await;
    state.with_reserved_db(work).await
}

/// Not in tokio's pool of blocking threads, which receivers that hang could fill.
async fn on_its_own_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (give, given) = oneshot::channel();
    std::thread::Builder::new().name("webhook".into()).spawn(|| drop(give.send(work()))).map_err(Error::internal)?;
    given.await.map_err(Error::internal)?
}
