//! Webhooks. A row is also the whole state of its delivery: a cursor into the feed, and a lease.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    db::{
        expression::clock,
        page::{Key, Page, Window},
        statement::rows,
    },
    people::status::Issuers,
    schema::webhooks,
};
use crate::domain::{
    event::EventTypes,
    types::{
        ids::{CredentialId, GuildId, UserId, WebhookId},
        value::Word,
    },
    webhook::{DeliveryStatus, Webhook, WebhookFormat, url::WebhookUrl},
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = webhooks, treat_none_as_null = true)]
struct StateRow {
    types: Vec<String>,
    secret: String,
    sent_through: i64,
    leased_until: Option<DateTime<Utc>>,
    owner_revoked: bool,
    paused: bool,
    failures: i64,
    failing_since: Option<DateTime<Utc>>,
    next_attempt_at: Option<DateTime<Utc>>,
    last_success_at: Option<DateTime<Utc>>,
    last_error: Option<String>,
}

impl From<&Webhook> for StateRow {
    fn from(webhook: &Webhook) -> Self {
        let DeliveryStatus { paused, failures, failing_since, next_attempt_at, last_success_at, last_error } =
            webhook.status.clone();
        Self {
            types: webhook.types.patterns(),
            secret: webhook.secret.clone(),
            sent_through: webhook.sent_through,
            leased_until: webhook.leased_until,
            owner_revoked: webhook.owner_revoked,
            paused,
            failures,
            failing_since,
            next_attempt_at,
            last_success_at,
            last_error,
        }
    }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = webhooks)]
struct WebhookRow {
    id: WebhookId,
    format: WebhookFormat,
    url: WebhookUrl,
    #[diesel(embed)]
    state: StateRow,
}

impl From<WebhookRow> for Webhook {
    fn from(WebhookRow { id, format, url, state }: WebhookRow) -> Self {
        let StateRow { paused, failures, failing_since, next_attempt_at, last_success_at, last_error, .. } = state;
        Self {
            id,
            format,
            url,
            secret: state.secret,
            types: EventTypes::stored(state.types),
            sent_through: state.sent_through,
            leased_until: state.leased_until,
            owner_revoked: state.owner_revoked,
            status: DeliveryStatus { paused, failures, failing_since, next_attempt_at, last_success_at, last_error },
        }
    }
}

/// Gives its id, in place of the one that it has.
pub fn insert(db: &mut Db, guild: GuildId, webhook: &Webhook) -> Result<WebhookId> {
    let row = (
        webhooks::guild_id.eq(guild.0),
        webhooks::format.eq(webhook.format.as_str()),
        webhooks::url.eq(webhook.url.reveal()),
        StateRow::from(webhook),
    );
    Ok(diesel::insert_into(webhooks::table).values(row).returning(webhooks::id).get_result(db)?)
}

/// The row must be locked.
pub fn save(db: &mut Db, guild: GuildId, webhook: &Webhook) -> Result<()> {
    let columns = (webhooks::url.eq(webhook.url.reveal()), StateRow::from(webhook));
    diesel::update(webhooks::table.find((guild.0, webhook.id.0))).set(columns).execute(db)?;
    Ok(())
}

pub fn set_issuers(db: &mut Db, guild: GuildId, id: WebhookId, issuers: &Issuers) -> Result<()> {
    let columns =
        (webhooks::api_key_id.eq(issuers.key.map(|key| key.0)), webhooks::issuer_ids.eq(issuers.officer_ids()));
    diesel::update(webhooks::table.find((guild.0, id.0))).set(columns).execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, id: WebhookId) -> Result<Option<Webhook>> {
    let row = webhooks::table.find((guild.0, id.0)).select(WebhookRow::as_select()).get_result(db).optional()?;
    Ok(row.map(Webhook::from))
}

/// With the database's time.
pub fn lock(db: &mut Db, guild: GuildId, id: WebhookId) -> Result<Option<(Webhook, DateTime<Utc>)>> {
    let row = webhooks::table.find((guild.0, id.0)).select((WebhookRow::as_select(), clock())).for_update();
    Ok(row.get_result::<(WebhookRow, DateTime<Utc>)>(db).optional()?.map(|(row, now)| (row.into(), now)))
}

/// As `lock`, but `None` if another has it: the deliveries of all guilds share a connection.
pub fn try_lock(db: &mut Db, guild: GuildId, id: WebhookId) -> Result<Option<(Webhook, DateTime<Utc>)>> {
    let free = webhooks::table.find((guild.0, id.0)).select(webhooks::id).for_update().skip_locked().execute(db)?;
    if free > 0 { lock(db, guild, id) } else { Ok(None) }
}

/// Every webhook of the guild, with those whose permissions it rests on.
pub fn lock_all(db: &mut Db, guild: GuildId) -> Result<Vec<(Webhook, Issuers)>> {
    let all = webhooks::table.filter(webhooks::guild_id.eq(guild.0)).order(webhooks::id);
    let found: Vec<(WebhookRow, Option<CredentialId>, Vec<UserId>)> =
        all.select((WebhookRow::as_select(), webhooks::api_key_id, webhooks::issuer_ids)).for_update().load(db)?;
    Ok(found.into_iter().map(|(row, key, officers)| (row.into(), Issuers { key, officers })).collect())
}

pub fn list(db: &mut Db, guild: GuildId, window: Window) -> Result<Page<Webhook>> {
    let wanted = webhooks::guild_id.eq(guild.0).and(webhooks::id.gt(window.after_id()));
    let page = webhooks::table.filter(wanted).order(webhooks::id).limit(window.rows());
    let found = page.select(WebhookRow::as_select()).load(db)?.into_iter().map(Webhook::from).collect();
    Ok(window.page(found, |webhook: &Webhook| Key::id(webhook.id.0)))
}

pub fn delete(db: &mut Db, guild: GuildId, id: WebhookId) -> Result<Option<Webhook>> {
    let row = diesel::delete(webhooks::table.find((guild.0, id.0))).returning(WebhookRow::as_returning());
    Ok(row.get_result(db).optional()?.map(Webhook::from))
}

/// A webhook with events to look at.
pub struct Behind {
    pub guild: GuildId,
    pub id: WebhookId,
    /// Zero if it is due.
    pub wait: std::time::Duration,
}

/// The running webhooks that have events to look at, and from when each may.
const BEHIND: &str = "
    SELECT guild_id, id, greatest(next_attempt_at, leased_until, statement_timestamp()), statement_timestamp()
    FROM webhooks, LATERAL (
        SELECT FROM events
        WHERE events.guild_id = webhooks.guild_id AND position + 0 > sent_through ORDER BY position + 0 LIMIT 1
    ) waiting
    WHERE NOT paused
    ORDER BY guild_id, id";

/// Of every guild.
pub fn behind(db: &mut Db) -> Result<Vec<Behind>> {
    let found: Vec<(GuildId, WebhookId, DateTime<Utc>, DateTime<Utc>)> = rows(db, BEHIND, &[])?;
    let behind = found.into_iter().map(|(guild, id, due, now)| Behind {
        guild,
        id,
        wait: (due - now).to_std().unwrap_or_default(),
    });
    Ok(behind.collect())
}

/// Of every guild. Gives how many were running.
pub fn pause_all(db: &mut Db, reason: &str) -> Result<usize> {
    let paused = (webhooks::paused.eq(true), webhooks::last_error.eq(reason));
    Ok(diesel::update(webhooks::table.filter(webhooks::paused.eq(false))).set(paused).execute(db)?)
}
