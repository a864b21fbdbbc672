//! Sessions as iCalendar files: a player's feed, and one session.

use actix_web::{HttpRequest, HttpResponse, delete, get, http::header::ContentDisposition, post};
use chrono::TimeDelta;
use icalendar::{Component, EventLike, EventStatus};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        BASE,
        http::{ApiResult, Call, Reply, authenticate::Anonymous},
        input::{AnyText, input},
        routes::Routes,
        state::State,
    },
    domain::quest::state::QuestState,
    service::{
        auth::access::Caller,
        quest::calendar::{self, Calendar, CalendarEntry},
    },
};

const MEDIA_TYPE: &str = "text/calendar; charset=utf-8";
/// In characters. The entry links to the rest.
const LONGEST_DESCRIPTION: usize = 1000;

pub fn routes(config: &mut Routes) {
    config.service(create_calendar_link).service(delete_calendar_link).service(get_calendar).service(get_session_entry);
}

/// A calendar program needs whole addresses, so without a public URL they use the one at which it asked.
fn origin(state: &State, request: &HttpRequest) -> String {
    if !state.public_url.is_empty() {
        return state.public_url.clone();
    }
    let connection = request.connection_info();
    format!("{}://{}", connection.scheme(), connection.host())
}

#[derive(Serialize, ToSchema)]
struct CalendarLink {
    /// It is shown once. Whoever has it can read the feed.
    url: String,
}

/// Make a link to your calendar
///
/// A read-only iCalendar feed of the sessions that you or your characters host or have signed up for. Your earlier link
/// stops working. An API key must act as a hunter.
#[utoipa::path(tag = "quests", security(("caller" = ["secret"])), responses((status = 200, body = CalendarLink)))]
#[post("/calendar-link")]
async fn create_calendar_link(call: Call<Caller>) -> ApiResult {
    let origin = origin(&call.state, &call.request);
    let made = call.not_idempotent().run(move |db, caller, _| {
        let code = calendar::create_link(db, caller)?;
        Reply::ok(CalendarLink { url: format!("{origin}{BASE}/calendar.ics?code={code}") })
    });
    made.await
}

/// End the link to your calendar
#[utoipa::path(tag = "quests", security(("caller" = [])), responses((status = 204)))]
#[delete("/calendar-link")]
async fn delete_calendar_link(call: Call<Caller>) -> ApiResult {
    call.run(|db, caller, _| calendar::delete_link(db, caller).map(Reply::no_content)).await
}

input! {
    struct FeedQuery {
        /// The secret of a calendar link.
        code: AnyText,
    }
}

/// Read a calendar feed
///
/// A session keeps its `UID` when it is moved or cancelled. One for which the player has no seat is `TENTATIVE`.
#[utoipa::path(
    tag = "quests", security(("anonymous" = [])), params(FeedQuery),
    responses((status = 200, body = String, content_type = "text/calendar"), (status = 404, description = "not_found")),
)]
#[get("/calendar.ics")]
async fn get_calendar(call: Call<Anonymous, FeedQuery>) -> ApiResult {
    let origin = origin(&call.state, &call.request);
    // The code is in the query because a path is logged.
    let code = call.input.code.0;
    let read = move |db: &mut _| {
        let feed = calendar::feed(db, &code)?;
        Ok(file(&feed, &origin).name(feed.guild.name.as_str()).ttl(&TimeDelta::hours(1)).to_string())
    };
    Ok(HttpResponse::Ok().content_type(MEDIA_TYPE).body(call.state.database.run(call.fairness_key, read).await?))
}

/// Download a session for a calendar
#[utoipa::path(
    tag = "quests", security(("caller" = [])),
    responses((status = 200, body = String, content_type = "text/calendar"), (status = 409, description = "no_sign_up session_undated")),
)]
#[get("/quests/{id}/calendar.ics")]
async fn get_session_entry(call: Call<Caller>) -> ApiResult {
    let id = call.id("quest")?;
    let origin = origin(&call.state, &call.request);
    let caller = call.who;
    let read = move |db: &mut _| Ok(file(&calendar::of_session(db, &caller, id)?, &origin).to_string());
    Ok(HttpResponse::Ok()
        .content_type(MEDIA_TYPE)
        .insert_header(ContentDisposition::attachment(format!("session-{id}.ics")))
        .body(call.state.database.run(call.fairness_key, read).await?))
}

fn file(Calendar { guild, entries }: &Calendar, origin: &str) -> icalendar::Calendar {
    let app = format!("{origin}/?guild={}", guild.slug);
    entries.iter().map(|entry| event(entry, &app)).collect()
}

fn event(CalendarEntry { quest, is_waiting }: &CalendarEntry, app: &str) -> icalendar::Event {
    let is_cancelled = quest.lifecycle.state == QuestState::Cancelled;
    // Some calendar programs do not show a status, so the title says it too.
    let (status, prefix) = match (is_cancelled, is_waiting) {
        (true, _) => (EventStatus::Cancelled, "Cancelled: "),
        (false, true) => (EventStatus::Tentative, "No seat yet: "),
        (false, false) => (EventStatus::Confirmed, ""),
    };
    let link = format!("{app}#/quests/{}", quest.id);
    let paragraphs = [
        quest.lifecycle.note.as_ref().filter(|_| is_cancelled).map(|reason| excerpt(reason.as_str())),
        quest.host.as_ref().map(|host| format!("Host: {}", host.name)),
        quest.definition.description.as_ref().map(|description| excerpt(description.as_str())),
        Some(link.clone()),
    ];
    let mut event = icalendar::Event::new();
    event
        // The time of posting tells it from a quest with the same id on another server.
        .uid(&format!("quest-{}-{}@guildhall", quest.id, quest.created_at.timestamp_micros()))
        .sequence(u32::try_from(quest.version.0).unwrap_or(u32::MAX))
        .summary(&format!("{prefix}{}", quest.definition.title))
        .description(&Vec::from_iter(paragraphs.into_iter().flatten()).join("\n\n"))
        .url(&link)
        .status(status);
    if let Some(start) = quest.starts_at() {
        event.starts(start);
    }
    if let Some(end) = quest.ends_at() {
        event.ends(end);
    }
    if let Some(location) = &quest.options().location {
        event.location(&excerpt(location.as_str()));
    }
    event
}

/// Runs of spaces are shortened, since the library's line folding can panic on a long one in text that is not ASCII.
fn excerpt(text: &str) -> String {
    let text = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "))).join("\n");
    match text.char_indices().nth(LONGEST_DESCRIPTION) {
        Some((end, _)) => format!("{}…", text.split_at(end).0),
        None => text,
    }
}
