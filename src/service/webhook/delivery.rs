//! Delivering from the feed, in stints: take a lease and some events, send them with no connection held, and note how
//! far that got. A server that dies in between leaves a lease that runs out, and the stint is made again.

use std::time::{Duration, Instant};

use chrono::TimeDelta;

use super::get;
pub use crate::store::webhook::Behind;
use crate::{
    domain::{
        auth::quota::{Quota, QuotaUse},
        change_set::ChangeSet,
        event::{Audience, Event, EventTypes, FeedEntry, View},
        types::ids::{GuildId, WebhookId},
        webhook::{
            EVENTS_PRUNED, Webhook, WebhookFormat,
            attempt::{Attempt, DeliveryResult},
        },
    },
    service::{
        Db, Error, Key, Order, Result, Window,
        auth::access::{May, need::Settings},
        write::write,
    },
    store::{self, apply::apply},
    webhook::{discord::DiscordFormatter, sender::Sender},
};

const EVENTS_A_STINT: u16 = 200;
/// What a delivery holds in memory while its receiver hangs. It always has one event, however large.
const BYTES_A_STINT: usize = 16 * 1024;

/// No send begins later in a stint, so the last has had its 10 seconds before the lease ends.
const STINT: Duration = Duration::from_secs(1);
const LEASE: TimeDelta = TimeDelta::seconds(12);

/// What sending needs from the server.
#[derive(Clone)]
pub struct Post {
    pub sender: Sender,
    /// Empty if the operator has given none.
    pub public_url: String,
    /// An event as the API gives it.
    pub as_json: fn(FeedEntry) -> Result<String>,
}

/// A webhook as it was read, and how to speak to it.
pub struct Target {
    guild: GuildId,
    webhook: Webhook,
    /// Only for Discord.
    herald: Option<DiscordFormatter>,
}

impl Target {
    fn load(db: &mut Db, guild: GuildId, webhook: Webhook) -> Result<Self> {
        let herald = match webhook.format {
            WebhookFormat::Json => None,
            WebhookFormat::Discord => Some(DiscordFormatter {
                slug: store::guild::get(db, guild)?.slug,
                rules: store::guild::rulebook::current(db, guild)?,
            }),
        };
        Ok(Self { guild, webhook, herald })
    }

    fn send(&self, post: &Post, message_id: &str, entry: FeedEntry) -> Result<Attempt> {
        let body = match &self.herald {
            Some(herald) => {
                let data = serde_json::from_str(&entry.data).map_err(Error::internal)?;
                herald.message(&entry.name, &data, &post.public_url).to_string()
            }
            None => (post.as_json)(entry)?,
        };
        post.sender.send(&self.webhook, message_id, &body)
    }
}

pub struct DeliveryBatch {
    to: Target,
    events: Vec<FeedEntry>,
    /// Past the last of those, and past any after it that the webhook does not want.
    read_through: i64,
    began: Instant,
}

pub struct DeliveryReport {
    to: Target,
    sent_through: i64,
    verdicts: Vec<Attempt>,
}

pub fn behind(db: &mut Db) -> Result<Vec<Behind>> {
    Ok(store::webhook::behind(db)?)
}

/// `None` if there is nothing for this server to send now. The events are read under the webhook's lock, so none is
/// from after it was paused.
pub fn claim(db: &mut Db, guild: GuildId, id: WebhookId) -> Result<Option<DeliveryBatch>> {
    write(db, |db| {
        let began = Instant::now();
        let due = store::webhook::try_lock(db, guild, id)?.filter(|(webhook, now)| webhook.is_due(*now));
        let Some((mut webhook, now)) = due else { return Ok(None) };
        let window = Window { limit: EVENTS_A_STINT, after: Some(Key::id(webhook.sent_through)) };
        let mut events = store::event::list(db, guild, View::All, &EventTypes::default(), Order::Asc, window)?.items;
        // Asked afterwards, so that no pruning can come between.
        let pruned_through = store::event::retention::pruned_through(db, guild)?;
        if webhook.sent_through < pruned_through {
            pause(db, guild, &mut webhook, EVENTS_PRUNED)?;
            store::webhook::save(db, guild, &Webhook { sent_through: pruned_through, ..webhook })?;
            return Ok(None);
        }
        let mut bytes = 0;
        events.retain(|event| {
            let has_room = bytes < BYTES_A_STINT;
            bytes += if webhook.wants(event) { event.data.len() } else { 0 };
            has_room
        });
        let Some(read_through) = events.last().map(|event| event.position) else { return Ok(None) };
        events.retain(|event| webhook.wants(event));
        events.shrink_to_fit();
        if events.is_empty() {
            store::webhook::save(db, guild, &Webhook { sent_through: read_through, ..webhook })?;
            return Ok(None);
        }
        webhook.leased_until = Some(now + LEASE);
        store::webhook::save(db, guild, &webhook)?;
        Ok(Some(DeliveryBatch { to: Target::load(db, guild, webhook)?, events, read_through, began }))
    })
}

impl DeliveryBatch {
    /// Blocks while it sends, in order, up to the first event that is not simply taken.
    pub fn run(self, post: &Post) -> Result<DeliveryReport> {
        let Self { to, events, read_through, began } = self;
        let (mut verdicts, mut waiting) = (Vec::new(), events.into_iter().peekable());
        while let Some(event) = waiting.peek().filter(|_| began.elapsed() < STINT) {
            let verdict = to.send(post, &format!("msg_{}_{}", to.webhook.id, event.position), event.clone())?;
            waiting.next_if(|_| verdict.moves_on());
            let goes_on = verdict.fate == DeliveryResult::Delivered && verdict.wait.is_none();
            verdicts.push(verdict);
            if !goes_on {
                break;
            }
        }
        let sent_through = waiting.next().map_or(read_through, |unsent| unsent.position - 1);
        Ok(DeliveryReport { to, sent_through, verdicts })
    }
}

/// Ends the lease, unless another server has it by now.
pub fn record(db: &mut Db, DeliveryReport { to, sent_through, verdicts }: &DeliveryReport) -> Result<()> {
    write(db, |db| {
        let leased = store::webhook::lock(db, to.guild, to.webhook.id)?;
        let still_ours = leased.filter(|(webhook, _)| webhook.leased_until == to.webhook.leased_until);
        let Some((mut webhook, now)) = still_ours else { return Ok(()) };
        (webhook.sent_through, webhook.leased_until) = (*sent_through, None);
        // What an old URL answered says nothing of a new one.
        if webhook.url == to.webhook.url {
            for verdict in verdicts {
                if let Some(reason) = webhook.health.note(verdict, now) {
                    pause(db, to.guild, &mut webhook, &reason)?;
                }
            }
        }
        Ok(store::webhook::save(db, to.guild, &webhook)?)
    })
}

fn pause(db: &mut Db, guild: GuildId, webhook: &mut Webhook, reason: &str) -> Result<()> {
    tracing::warn!(guild = guild.0, webhook = webhook.id.0, reason, "paused a webhook");
    apply(db, guild, None, None, &ChangeSet::announcing(webhook.pause(reason)), None)?;
    Ok(())
}

/// A `webhook.test`, which is sent out of turn and is no part of the feed.
pub struct Test {
    to: Target,
    event: FeedEntry,
}

impl Test {
    pub fn prepare(db: &mut Db, officer: &May<Settings>, id: WebhookId) -> Result<Self> {
        let webhook = get(db, officer, id)?;
        let (test, actor) = (Event::WebhookTest((&webhook).into()), officer.actor(db, &[])?);
        let quota = Some(QuotaUse { quota: Quota::WebhookTests, subject: 0 });
        apply(db, officer.guild, None, None, &ChangeSet { quota, ..ChangeSet::default() }, None)?;
        let event = FeedEntry {
            position: webhook.sent_through,
            guild: officer.guild,
            audience: Audience::Office,
            name: test.name().into(),
            actor: Some(serde_json::to_string(&actor).map_err(Error::internal)?),
            data: serde_json::to_string(&test).map_err(Error::internal)?,
            created_at: chrono::Utc::now(),
        };
        Ok(Self { to: Target::load(db, officer.guild, webhook)?, event })
    }

    /// Blocks while it sends.
    pub fn run(&self, post: &Post) -> Result<Attempt> {
        self.to.send(post, &format!("test_{}", hex::encode(rand::random::<[u8; 12]>())), self.event.clone())
    }

    pub fn record(&self, db: &mut Db, verdict: &Attempt) -> Result<()> {
        let Target { guild, webhook: tested, .. } = &self.to;
        write(db, |db| {
            let unmoved = store::webhook::lock(db, *guild, tested.id)?.filter(|(webhook, _)| webhook.url == tested.url);
            let Some((mut webhook, now)) = unmoved else { return Ok(()) };
            webhook.health.note_test(verdict, now);
            Ok(store::webhook::save(db, *guild, &webhook)?)
        })
    }
}
