//! The event feed, as a list and as a stream.

use actix_web::{HttpResponse, get};
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::{Value, value::RawValue};
use utoipa::{ToSchema, openapi::ArrayBuilder};

use super::Routes;
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_POSITION, Cursor, Limit, page, window},
        },
        input::{Components, Input, Reader, SchemaRef, input, schema},
    },
    domain::{
        error::FieldError,
        event::{Actor, EventTypes, FeedEntry, TypePattern},
        people::hunter::HunterKey,
    },
    runtime::event_stream::{self, Socket},
    service::{Error, Key, Order, Page, Result, auth::access::Caller, event},
};

pub fn routes(config: &mut Routes) {
    config.service(list_events).service(stream_events);
}

/// One change, as it was announced.
#[derive(Serialize, ToSchema)]
#[schema(as = Event)]
pub struct EventBody {
    /// Pass it as `cursor` or `Last-Event-ID` to go on after this event.
    cursor: String,
    r#type: String,
    /// Null when it was the clock.
    #[schema(value_type = Option<Actor>)]
    actor: Option<Box<RawValue>>,
    #[schema(value_type = Object)]
    data: Box<RawValue>,
    created_at: DateTime<Utc>,
}

pub fn cursor_at(position: i64) -> String {
    Cursor::<BY_POSITION>(Key::id(position)).to_string()
}

impl EventBody {
    pub fn json(entry: FeedEntry) -> Result<String> {
        serde_json::to_string(&Self::try_from(entry)?).map_err(Error::internal)
    }
}

impl TryFrom<FeedEntry> for EventBody {
    type Error = Error;

    fn try_from(entry: FeedEntry) -> Result<Self> {
        Ok(Self {
            cursor: cursor_at(entry.position),
            r#type: entry.name,
            actor: entry.actor.map(RawValue::from_string).transpose().map_err(Error::internal)?,
            data: RawValue::from_string(entry.data).map_err(Error::internal)?,
            created_at: entry.created_at,
        })
    }
}

page!(EventPage, EventBody, BY_POSITION);

impl Input for TypePattern {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.text(value, Self::parse)
    }

    fn schema(_: &mut Components) -> SchemaRef {
        schema::string().into()
    }
}

/// For a body.
impl Input for EventTypes {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let patterns = Input::read(value, reader)?;
        reader.accept(Self::new(patterns))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        ArrayBuilder::new().items(TypePattern::schema(components)).min_items(Some(1)).into()
    }
}

/// For a query.
#[derive(Clone, Default)]
struct TypeList(EventTypes);

impl Input for TypeList {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.text(value, EventTypes::parse).map(Self)
    }

    fn schema(_: &mut Components) -> SchemaRef {
        let about = "Only these types, separated by commas. Each may end in `.*`, as in `quest.*,hunter.grew`.";
        schema::string().description(Some(about)).into()
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

input! {
    struct StreamQuery {
        r#type: TypeList,
    }
}

input! {
    struct EventQuery {
        r#type: TypeList,
        /// Only the events about this hunter: their own, and those of their quests and parties.
        hunter_id: Option<HunterKey>,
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
/// board, the parties and the shop, and their own, with null for each hunter's `external_id`.
#[utoipa::path(tag = "events", security(("caller" = [])), params(EventQuery), responses((status = 200, body = EventPage), (status = 404, description = "hunter_not_found"), (status = 410, description = "cursor_expired")))]
#[get("/events")]
async fn list_events(call: Call<Caller, EventQuery>) -> ApiResult {
    call.run(|db, caller, query| {
        let Page { items, next } = event::list_about(
            db,
            caller,
            query.hunter_id.as_ref(),
            &query.r#type.0,
            query.order.unwrap_or(Order::Asc),
            window(query.limit, query.cursor),
        )?;
        let items = items.into_iter().map(EventBody::try_from).collect::<Result<_>>()?;
        Reply::ok(EventPage::from(Page { items, next }))
    })
    .await
}

/// Stream events
///
/// Server-sent events: `id` is the event's cursor and `data` the event. The first has only an `id`. The stream ends
/// when its token does; open it again with `Last-Event-ID`. A browser reads it with `fetch`, since a token never goes in a URL.
#[utoipa::path(
    tag = "events", security(("caller" = [])),
    params(StreamQuery, ("Last-Event-ID" = Option<String>, Header, nullable = false, description = "Start after this cursor. Left out, from now.")),
    responses((status = 200, description = "The stream. Each message holds one event.", content_type = "text/event-stream", body = EventBody), (status = 410, description = "cursor_expired")),
)]
#[get("/events/stream")]
async fn stream_events(call: Call<Caller, StreamQuery>) -> ApiResult {
    let last = call.request.headers().get("Last-Event-ID").filter(|id| !id.is_empty());
    let last = last.map(|id| Cursor::<BY_POSITION>::parse(id.to_str().unwrap_or_default())).transpose();
    let after = last.map_err(|message| FieldError::new("Last-Event-ID", message))?.map(|cursor| cursor.0.id);
    let stream = event_stream::open(
        call.state.feed.clone(),
        call.who,
        call.input.r#type.0,
        after,
        call.request.conn_data::<Socket>().cloned(),
    )
    .await?;
    // The header tells nginx not to hold events back.
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header(("X-Accel-Buffering", "no"))
        .streaming(stream))
}
