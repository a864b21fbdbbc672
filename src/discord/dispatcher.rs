//! Runs the bots' jobs, one at a time for each guild. One task on each server asks which bots have work, and only when
//! that may have changed.

use std::{collections::HashSet, sync::Arc, time::Duration};

use actix_web::rt::spawn;
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};

use super::{Discord, jobs};
use crate::{
    domain::{discord::Failure, types::ids::GuildId},
    runtime::{background::log_failure, database::Access},
    service::{
        Result,
        discord::work::{self, BotSummary},
    },
};

const BETWEEN_ROUNDS: Duration = Duration::from_millis(50);
/// While no guild has a bot, events are looked at no more often than this.
const WITHOUT_BOTS: Duration = Duration::from_secs(5);
const AFTER_AN_ERROR: Duration = Duration::from_secs(1);
const TIME_TO_FINISH: Duration = Duration::from_secs(6);
/// With the two calls that a job usually has at most, it keeps a bot under Discord's 50 a second.
const BETWEEN_JOBS: Duration = Duration::from_millis(40);
const MAX_GUILDS_AT_ONCE: usize = 128;
/// Then the guild's place goes to whoever waits.
const JOBS_IN_A_ROW: usize = 20;

#[derive(Default)]
pub struct Schedule {
    woken: Notify,
    /// Cuts `WITHOUT_BOTS` short.
    connected: Notify,
    running: watch::Sender<HashSet<GuildId>>,
}

impl Discord {
    /// Says that a bot may have work.
    pub fn wake(&self) {
        self.schedule.woken.notify_one();
    }

    /// Says that some guild has a bot.
    pub(super) fn wake_at_once(&self) {
        self.schedule.connected.notify_one();
        self.wake();
    }

    /// Waits until the jobs under way are recorded, so that a restart need not wait for their leases.
    pub async fn finish(&self) {
        let mut running = self.schedule.running.subscribe();
        let _gave_up = timeout(TIME_TO_FINISH, running.wait_for(HashSet::is_empty)).await.is_err();
    }

    pub async fn run(self: Arc<Self>, is_stopping: watch::Receiver<bool>) {
        loop {
            let bots = log_failure(self.database.run(Access::Webhook, work::summaries).await);
            if *is_stopping.borrow() {
                return;
            }
            let has_no_bots = bots.as_ref().is_some_and(Vec::is_empty);
            let wait = bots.map_or(AFTER_AN_ERROR, |bots| self.start_work(bots, &is_stopping));
            if has_no_bots {
                let _connected_or_due = timeout(WITHOUT_BOTS, self.schedule.connected.notified()).await;
            }
            sleep(BETWEEN_ROUNDS).await;
            let _woken_or_due = timeout(wait.saturating_sub(BETWEEN_ROUNDS), self.schedule.woken.notified()).await;
        }
    }

    /// Starts the work of each bot that is due, and gives the time until the next is.
    fn start_work(self: &Arc<Self>, mut bots: Vec<BotSummary>, is_stopping: &watch::Receiver<bool>) -> Duration {
        let keys = bots.iter().map(|bot| (bot.slug.clone(), (bot.guild, bot.public_key.clone())));
        *self.public_keys.write() = keys.collect();
        bots.sort_by_cached_key(|_| rand::random::<u32>());
        for guild in bots.iter().filter(|bot| bot.wait == Some(Duration::ZERO)).map(|bot| bot.guild) {
            let running = &self.schedule.running;
            if !running.send_if_modified(|running| running.len() < MAX_GUILDS_AT_ONCE && running.insert(guild)) {
                continue;
            }
            let (discord, is_stopping) = (self.clone(), is_stopping.clone());
            spawn(async move {
                if log_failure(discord.work_for(guild, &is_stopping).await).is_none() {
                    sleep(AFTER_AN_ERROR).await;
                }
                discord.schedule.running.send_modify(|running| _ = running.remove(&guild));
                discord.wake();
            });
        }
        bots.iter().filter_map(|bot| bot.wait).filter(|wait| !wait.is_zero()).min().unwrap_or(Duration::MAX)
    }

    async fn work_for(&self, guild: GuildId, is_stopping: &watch::Receiver<bool>) -> Result<()> {
        for _ in (0..JOBS_IN_A_ROW).take_while(|_| !*is_stopping.borrow()) {
            let Some(leased) = self.database.run(Access::Webhook, move |db| work::claim(db, guild)).await? else {
                break;
            };
            let app = self.web_app(leased.slug.as_str());
            let (leased, result) = self
                .call(move |client| {
                    let token = leased.bot.token.as_ref().ok_or(Failure::TokenRefused);
                    let result = token.and_then(|token| jobs::perform(client.as_bot(token), &leased, &app));
                    (leased, result)
                })
                .await?;
            self.database.run(Access::Webhook, move |db| work::record(db, &leased, &result)).await?;
            sleep(BETWEEN_JOBS).await;
        }
        Ok(())
    }
}
