//! Runs the webhooks' deliveries. One task on each server asks which webhooks have events to send, and only when that may
//! have changed.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use actix_web::rt::spawn;
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};

use super::{address_guard::AddressGuard, publisher::Publisher, sender::Sender, slots::Slots};
use crate::{
    domain::{
        event::FeedEntry,
        types::ids::{GuildId, WebhookId},
        webhook::attempt::{Attempt, TIME_TO_ANSWER},
    },
    runtime::{
        background::log_failure,
        database::{Access, Database},
        thread::on_its_own_thread,
    },
    service::{
        Result,
        webhook::delivery::{self, Behind, Test},
    },
};

const BETWEEN_ROUNDS: Duration = Duration::from_millis(50);
const AFTER_AN_ERROR: Duration = Duration::from_secs(1);

pub struct Dispatcher {
    database: Arc<Database>,
    publisher: Publisher,
    woken: Notify,
    slots: watch::Sender<Slots>,
}

impl Dispatcher {
    /// `as_json` writes an event as the API does.
    pub fn new(
        database: Arc<Database>,
        guard: AddressGuard,
        public_url: String,
        as_json: fn(FeedEntry) -> Result<String>,
    ) -> Self {
        let publisher = Publisher { sender: Sender::new(guard), public_url, as_json };
        Self { database, publisher, woken: Notify::new(), slots: watch::Sender::default() }
    }

    pub fn guard(&self) -> AddressGuard {
        self.publisher.sender.guard.clone()
    }

    /// Says that a webhook may have become due. Every change of one writes an event, so all servers hear of it.
    pub fn wake(&self) {
        self.woken.notify_one();
    }

    /// Waits until the deliveries under way are recorded, so that a restart repeats no event.
    pub async fn finish(&self) {
        let mut slots = self.slots.subscribe();
        let _gave_up = timeout(TIME_TO_ANSWER + 2 * AFTER_AN_ERROR, slots.wait_for(Slots::are_all_free)).await.is_err();
    }

    pub async fn run(self: Arc<Self>, is_stopping: watch::Receiver<bool>) {
        loop {
            let behind = log_failure(self.database.run(Access::Webhook, delivery::behind).await);
            if *is_stopping.borrow() {
                return;
            }
            let wait = behind.map_or(AFTER_AN_ERROR, |behind| self.start_deliveries(&behind));
            sleep(BETWEEN_ROUNDS).await;
            let _woken_or_due = timeout(wait.saturating_sub(BETWEEN_ROUNDS), self.woken.notified()).await;
        }
    }

    /// Starts a delivery for each webhook that is due and gets a slot, and gives the time until the next is due.
    fn start_deliveries(self: &Arc<Self>, behind: &[Behind]) -> Duration {
        let mut chosen = Vec::new();
        self.slots.send_modify(|slots| chosen = slots.assign(behind));
        for (guild, id) in chosen {
            let dispatcher = self.clone();
            spawn(async move {
                let mut sending = Duration::ZERO;
                match log_failure(dispatcher.deliver(guild, id).await) {
                    Some(took) => sending = took,
                    None => sleep(AFTER_AN_ERROR).await,
                }
                dispatcher.slots.send_modify(|slots| slots.release(id, sending));
                dispatcher.wake();
            });
        }
        behind.iter().map(|webhook| webhook.wait).filter(|wait| !wait.is_zero()).min().unwrap_or(Duration::MAX)
    }

    /// Gives how long the receiver took.
    async fn deliver(&self, guild: GuildId, id: WebhookId) -> Result<Duration> {
        let Some(batch) = self.database.run(Access::Webhook, move |db| delivery::claim(db, guild, id)).await? else {
            return Ok(Duration::ZERO);
        };
        let publisher = self.publisher.clone();
        let began = Instant::now();
        let report = on_its_own_thread("webhook", move || publisher.send_batch(batch)).await??;
        let took = began.elapsed();
        self.database.run(Access::Webhook, move |db| delivery::record(db, &report)).await?;
        Ok(took)
    }

    pub async fn test(&self, test: Test) -> Result<Attempt> {
        let publisher = self.publisher.clone();
        let (test, attempt) =
            on_its_own_thread("webhook", move || publisher.send_test(&test).map(|attempt| (test, attempt))).await??;
        let attempt = self.database.run(Access::Webhook, move |db| test.record(db, &attempt).map(|()| attempt)).await?;
        self.wake();
        Ok(attempt)
    }
}
