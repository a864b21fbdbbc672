//! Webhooks.

use actix_web::{delete, get, patch, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Routes;
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{Paging, page},
        },
        input::{Components, Input, Reader, SchemaRef, input, schema},
    },
    domain::{
        event::EventTypes,
        types::value::Change,
        webhook::{Webhook, WebhookFormat, attempt::DeliveryResult, url::WebhookUrl},
    },
    service::{
        auth::access::{May, need::Settings},
        webhook::{self, NewWebhook, WebhookChanges, delivery::Test},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(create_webhook).service(list_webhooks).service(get_webhook);
    config.service(update_webhook).service(delete_webhook).service(test_webhook);
}

/// Somewhere that the guild's events are sent.
#[derive(Serialize, ToSchema)]
#[schema(as = Webhook)]
pub struct WebhookBody {
    id: i64,
    /// All that is ever shown of its URL.
    host: String,
    format: WebhookFormat,
    /// `*` is every type.
    types: Vec<String>,
    paused: bool,
    last_success_at: Option<DateTime<Utc>>,
    /// Why the last attempt failed, or why it paused itself, in words for an organiser.
    last_error: Option<String>,
    /// Null unless it is waiting to try again.
    next_attempt_at: Option<DateTime<Utc>>,
    /// What a `json` webhook signs with. It is shown once, when the webhook is made, and is null ever after.
    secret: Option<String>,
}

impl From<Webhook> for WebhookBody {
    fn from(Webhook { id, format, url, types, status, .. }: Webhook) -> Self {
        Self {
            id: id.0,
            host: url.host().into(),
            format,
            types: types.patterns(),
            paused: status.paused,
            last_success_at: status.last_success_at,
            next_attempt_at: status.next_attempt_at.filter(|_| status.failures > 0 && !status.paused),
            last_error: status.last_error,
            secret: None,
        }
    }
}

page!(WebhookPage, WebhookBody, BY_ID);

/// How a test went.
#[derive(Serialize, ToSchema)]
pub struct WebhookTest {
    delivered: bool,
    /// Null if the receiver gave no answer.
    status: Option<u16>,
    /// Why it was not delivered, in words for an organiser.
    error: Option<String>,
}

impl Input for WebhookUrl {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.text(value, Self::parse)
    }

    fn schema(_: &mut Components) -> SchemaRef {
        schema::string().max_length(Some(Self::MAX_CHARS)).into()
    }
}

input! {
    impl NewWebhook as "NewWebhook" {
        /// `https` to a public address, unless the operator allows another. It is never shown again.
        url: WebhookUrl,
        /// Left out, `json`.
        format: Option<WebhookFormat>,
        /// Each may end in `.*`. Left out, all; or for `discord` the news of the board.
        types: Option<EventTypes>,
    }
}

input! {
    impl WebhookChanges as "WebhookChanges" {
        url: Change<WebhookUrl>,
        /// Null for the default of its format.
        types: Change<Option<EventTypes>>,
        /// `false` goes on at once from where it stopped.
        paused: Change<bool>,
    }
}

/// Make a webhook
///
/// It gets the events from now on, in order and at least once. A `json` one gets private events too, so it also needs
/// `read`. It pauses when the key, or an officer's permission, that set its URL ends.
#[utoipa::path(
    tag = "webhooks", security(("settings" = ["secret"])),
    request_body(content = NewWebhook, example = json!({"url": "https://bot.example/guildhall", "types": ["quest.*"]})),
    responses((status = 201, body = WebhookBody), (status = 409, description = "too_many_webhooks")),
)]
#[post("/webhooks")]
async fn create_webhook(call: Call<May<Settings>, NewWebhook>) -> ApiResult {
    let guard = call.state.webhook_dispatcher.guard();
    let made = call.not_idempotent().run(move |db, officer, new| {
        let made = webhook::create(db, officer, &|url, format| guard.check(url, format), new)?;
        let (path, secret) = (format!("/webhooks/{}", made.id), Some(made.secret.clone()));
        Reply::created(&path, WebhookBody { secret, ..made.into() })
    });
    made.await
}

/// List the webhooks
#[utoipa::path(tag = "webhooks", security(("settings" = [])), params(Paging), responses((status = 200, body = WebhookPage)))]
#[get("/webhooks")]
async fn list_webhooks(call: Call<May<Settings>, Paging>) -> ApiResult {
    call.run(|db, officer, paging| Reply::ok(WebhookPage::from(webhook::list(db, officer, paging.window())?))).await
}

/// Read a webhook
#[utoipa::path(tag = "webhooks", security(("settings" = [])), responses((status = 200, body = WebhookBody)))]
#[get("/webhooks/{id}")]
async fn get_webhook(call: Call<May<Settings>>) -> ApiResult {
    let id = call.id("webhook")?;
    call.run(move |db, officer, _| Reply::ok(WebhookBody::from(webhook::get(db, officer, id)?))).await
}

/// Change, pause or unpause a webhook
///
/// For a `json` one, a new `url` also needs `read`. So does unpausing it after whoever set its URL lost the right to.
#[utoipa::path(
    tag = "webhooks", security(("settings" = [])),
    request_body(content = WebhookChanges, example = json!({"paused": true})),
    responses((status = 200, body = WebhookBody)),
)]
#[patch("/webhooks/{id}")]
async fn update_webhook(call: Call<May<Settings>, WebhookChanges>) -> ApiResult {
    let (id, guard) = (call.id("webhook")?, call.state.webhook_dispatcher.guard());
    call.run(move |db, officer, changes| {
        Reply::ok(WebhookBody::from(webhook::update(
            db,
            officer,
            &|url, format| guard.check(url, format),
            id,
            changes,
        )?))
    })
    .await
}

/// Delete a webhook
#[utoipa::path(tag = "webhooks", security(("settings" = [])), responses((status = 204)))]
#[delete("/webhooks/{id}")]
async fn delete_webhook(call: Call<May<Settings>>) -> ApiResult {
    let id = call.id("webhook")?;
    call.run(move |db, officer, _| webhook::delete(db, officer, id).map(Reply::no_content)).await
}

/// Send a test
///
/// Sends a `webhook.test` now, even while it is paused, and waits up to 10 seconds for the answer. A guild may send
/// five a minute.
#[utoipa::path(
    tag = "webhooks", security(("settings" = ["secret"])),
    responses((status = 200, body = WebhookTest), (status = 429, description = "rate_limited")),
)]
#[post("/webhooks/{id}/test")]
async fn test_webhook(call: Call<May<Settings>>) -> ApiResult {
    let (id, officer) = (call.id("webhook")?, call.who);
    let test = call.state.database.run(call.fairness_key, move |db| Test::prepare(db, &officer, id)).await?;
    let attempt = call.state.webhook_dispatcher.test(test).await?;
    let delivered = attempt.result == DeliveryResult::Delivered;
    Ok(Reply::ok(WebhookTest { delivered, status: attempt.status, error: attempt.error })?.into())
}
