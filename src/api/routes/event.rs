//! The event feed, as a list and as a stream.

use actix_web::{HttpResponse, get};
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::{
    api::{
        feed::{self, Socket},
        http::{
            Call, Outcome, Reply,
            paging::{BY_POSITION, Cursor, Limit, page, window},
        },
        input::input,
    },
    rules::{
        event::{Actor, FeedEntry},
        refusal::FieldError,
    },
    service::{Error, Key, Order, Page, Result, access::Caller, event},
};

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_events).service(stream_events);
}

/// One change, as it was announced.
#[derive(Serialize, ToSchema)]
#[schema(as = Event)]
pub struct EventBody {
    /// Pass it as `cursor` or `Last-Event-ID` to go on after this event.
    pub cursor: String,
    r#type: String,
    /// Null when it was the clock.
    #[schema(value_type = Option<Actor>)]
    actor: Option<Box<RawValue>>,
    #[schema(value_type = Object)]
    data: Box<RawValue>,
    created_at: DateTime<Utc>,
}

impl TryFrom<FeedEntry> for EventBody {
    type Error = Error;

    fn try_from(entry: FeedEntry) -> Result<Self> {
        Ok(Self {
            cursor: Cursor::<BY_POSITION>(Key::id(entry.position)).to_string(),
            r#type: entry.name,
            actor: entry.actor.map(RawValue::from_string).transpose().map_err(Error::internal)?,
            data: RawValue::from_string(entry.data).map_err(Error::internal)?,
            created_at: entry.created_at,
        })
    }
}

page!(EventPage, EventBody, BY_POSITION);

input! {
    struct EventQuery {
        /// Left out, `asc`: oldest first.
        order: Option<Order>,
        limit: Option<Limit>,
        /// Any event's `cursor`; the list goes on after that event.
        cursor: Option<Cursor<BY_POSITION>>,
    }
}

/// List events
///
/// A reader who goes on from the last event seen misses none and sees none twice. A hunter sees the events of the
/// board, the parties and the shop, and their own.
#[utoipa::path(tag = "events", security(("caller" = [])), params(EventQuery), responses((status = 200, body = EventPage)))]
#[get("/events")]
async fn list_events(call: Call<Caller, EventQuery>) -> Outcome {
    call.run(|db, caller, query| {
        let Page { items, next } =
            event::list(db, caller, query.order.unwrap_or(Order::Asc), window(query.limit, query.cursor))?;
        let items = items.into_iter().map(EventBody::try_from).collect::<Result<_>>()?;
        Reply::ok(EventPage::from(Page { items, next }))
    })
    .await
}

/// Stream events
///
/// Server-sent events: `id` is the event's cursor and `data` the event. The stream ends when its token does; open it
/// again with `Last-Event-ID`. A browser reads it with `fetch`, since a token never goes in a URL.
#[utoipa::path(
    tag = "events", security(("caller" = [])),
    params(("Last-Event-ID" = Option<String>, Header, nullable = false, description = "Start after this cursor. Left out, from now.")),
    responses((status = 200, description = "The stream. Each message holds one event.", content_type = "text/event-stream", body = EventBody)),
)]
#[get("/events/stream")]
async fn stream_events(call: Call<Caller>) -> Outcome {
    let last = call.request.headers().get("Last-Event-ID").filter(|id| !id.is_empty());
    let last = last.map(|id| Cursor::<BY_POSITION>::parse(id.to_str().unwrap_or_default())).transpose();
    let after = last.map_err(|message| FieldError::new("Last-Event-ID", message))?.map(|cursor| cursor.0.id);
    let stream = feed::open(call.state, call.who, after, call.request.conn_data::<Socket>().copied()).await?;
    // The header tells nginx not to hold events back.
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header(("X-Accel-Buffering", "no"))
        .streaming(stream))
}
