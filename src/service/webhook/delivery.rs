//! The database's side of a delivery: lease a batch of events before it is sent, and record how far it got afterwards.
//! No connection is held in between. If a server dies there, its lease runs out and the batch is sent again.

use std::time::Instant;

use chrono::TimeDelta;

use super::get;
pub use crate::store::webhook::Behind;
use crate::{
    domain::{
        auth::quota::{Quota, QuotaUse},
        change_set::ChangeSet,
        event::{Audience, Event, EventTypes, FeedEntry, View},
        guild::rulebook::Rules,
        types::{
            ids::{GuildId, WebhookId},
            text::Slug,
        },
        webhook::{EVENTS_PRUNED, Webhook, WebhookFormat, attempt::Attempt},
    },
    service::{
        Db, Error, Key, Order, Result, Window,
        auth::access::{May, need::Settings},
        write::write,
    },
    store::{self, apply::apply},
};

const MAX_BATCH_EVENTS: u16 = 200;
/// What a batch holds in memory while its receiver hangs. It always has one event, however large.
const MAX_BATCH_BYTES: usize = 16 * 1024;

/// Long enough for a second of sending, and ten for the last answer.
const LEASE: TimeDelta = TimeDelta::seconds(12);

/// A webhook as it was read.
pub struct Target {
    guild: GuildId,
    pub webhook: Webhook,
    /// What wording a message needs. Only for Discord.
    pub discord: Option<(Slug, Rules)>,
}

impl Target {
    fn load(db: &mut Db, guild: GuildId, webhook: Webhook) -> Result<Self> {
        let discord = match webhook.format {
            WebhookFormat::Json => None,
            WebhookFormat::Discord => {
                Some((store::guild::get(db, guild)?.slug, store::guild::rulebook::current(db, guild)?))
            }
        };
        Ok(Self { guild, webhook, discord })
    }
}

pub struct DeliveryBatch {
    pub to: Target,
    pub events: Vec<FeedEntry>,
    /// The position of the last event that was read, whether the webhook wants it or not.
    pub read_through: i64,
    /// Just before its lease began.
    pub began: Instant,
}

pub struct DeliveryReport {
    pub to: Target,
    pub sent_through: i64,
    pub attempts: Vec<Attempt>,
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
        let window = Window { limit: MAX_BATCH_EVENTS, after: Some(Key::id(webhook.sent_through)) };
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
            let has_room = bytes < MAX_BATCH_BYTES;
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

/// Ends the lease, unless another server has it by now.
pub fn record(db: &mut Db, DeliveryReport { to, sent_through, attempts }: &DeliveryReport) -> Result<()> {
    write(db, |db| {
        let leased = store::webhook::lock(db, to.guild, to.webhook.id)?;
        let still_ours = leased.filter(|(webhook, _)| webhook.leased_until == to.webhook.leased_until);
        let Some((mut webhook, now)) = still_ours else { return Ok(()) };
        (webhook.sent_through, webhook.leased_until) = (*sent_through, None);
        // What an old URL answered says nothing of a new one.
        if webhook.url == to.webhook.url {
            for attempt in attempts {
                if let Some(reason) = webhook.status.note(attempt, now) {
                    pause(db, to.guild, &mut webhook, &reason)?;
                }
            }
        }
        Ok(store::webhook::save(db, to.guild, &webhook)?)
    })
}

fn pause(db: &mut Db, guild: GuildId, webhook: &mut Webhook, reason: &str) -> Result<()> {
    tracing::warn!(guild = guild.0, webhook = webhook.id.0, reason, "paused a webhook");
    apply(db, guild, None, None, &ChangeSet::with_event(webhook.pause(reason)), None)?;
    Ok(())
}

/// A `webhook.test`, which is sent at once and is no part of the feed.
pub struct Test {
    pub to: Target,
    pub event: FeedEntry,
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
            audience: Audience::Staff,
            name: test.name().into(),
            actor: Some(serde_json::to_string(&actor).map_err(Error::internal)?),
            data: serde_json::to_string(&test).map_err(Error::internal)?,
            created_at: chrono::Utc::now(),
        };
        Ok(Self { to: Target::load(db, officer.guild, webhook)?, event })
    }

    pub fn record(&self, db: &mut Db, attempt: &Attempt) -> Result<()> {
        let Target { guild, webhook: tested, .. } = &self.to;
        write(db, |db| {
            let unmoved = store::webhook::lock(db, *guild, tested.id)?.filter(|(webhook, _)| webhook.url == tested.url);
            let Some((mut webhook, now)) = unmoved else { return Ok(()) };
            webhook.status.note_test(attempt, now);
            Ok(store::webhook::save(db, *guild, &webhook)?)
        })
    }
}
