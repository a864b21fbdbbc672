//! Notifications: what happened to the caller's hunters, and what waits for an officer.

use actix_web::{get, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::Routes;
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, next_cursor, window},
        },
        input::{Id, input},
    },
    domain::{notification::Notification, types::time_zone::TimeZone},
    service::{
        auth::access::Caller,
        notification::{self, Notifications},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(list_notifications).service(read_notifications);
}

/// Something that the caller is told.
#[derive(Serialize, ToSchema)]
#[schema(as = Notification)]
struct NotificationBody {
    id: i64,
    /// The type of the event that caused it.
    r#type: String,
    /// Plain text for people. Its wording may change.
    text: String,
    /// The caller or the character whom it concerns. Null if it is for officers or the Guild Master.
    hunter_id: Option<i64>,
    /// The quest that it is about, which may have been deleted since.
    quest_id: Option<i64>,
    created_at: DateTime<Utc>,
    read: bool,
}

impl From<(Notification, String)> for NotificationBody {
    fn from((notification, text): (Notification, String)) -> Self {
        Self {
            id: notification.id,
            r#type: notification.event_type,
            text,
            hunter_id: notification.hunter.map(|hunter| hunter.0),
            quest_id: notification.quest.map(|quest| quest.0),
            created_at: notification.created_at,
            read: notification.is_read,
        }
    }
}

/// One page of a list.
#[derive(Serialize, ToSchema)]
struct NotificationPage {
    items: Vec<NotificationBody>,
    /// Pass it as `cursor` for the next page. Null on the last page.
    next_cursor: Option<String>,
    /// How many are unread, on all pages.
    unread: i64,
}

#[derive(Serialize, ToSchema)]
struct UnreadNotifications {
    /// How many are still unread.
    unread: i64,
}

input! {
    struct NotificationQuery {
        /// The zone of the times in each `text`. Left out, the guild's.
        time_zone: Option<TimeZone>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

input! {
    struct ReadNotifications {
        /// The newest one that was seen.
        up_to_id: Id,
    }
}

/// List your notifications
///
/// Newest first, for you and all your characters: what someone else, or the clock, did to their quests, seats, party,
/// purse, bag or hero. With `review`, also the work that waits for it. Each is kept for 90 days, or until its subject is over.
#[utoipa::path(tag = "notifications", security(("caller" = [])), params(NotificationQuery), responses((status = 200, body = NotificationPage)))]
#[get("/notifications")]
async fn list_notifications(call: Call<Caller, NotificationQuery>) -> ApiResult {
    call.run(|db, caller, query| {
        let Notifications { page, unread } =
            notification::list(db, caller, query.time_zone.clone(), window(query.limit, query.cursor))?;
        let items = page.items.into_iter().map(Into::into).collect();
        Reply::ok(NotificationPage { items, next_cursor: next_cursor::<BY_ID>(page.next), unread })
    })
    .await
}

/// Mark notifications as read
///
/// Yours up to this id, for all your characters. One that arrives later has a higher id, and stays unread.
#[utoipa::path(
    tag = "notifications", security(("caller" = [])),
    request_body(content = ReadNotifications, example = json!({"up_to_id": 1})),
    responses((status = 200, body = UnreadNotifications)),
)]
#[post("/notifications/read")]
async fn read_notifications(call: Call<Caller, ReadNotifications>) -> ApiResult {
    call.run(|db, caller, read| {
        Reply::ok(UnreadNotifications { unread: notification::mark_read(db, caller, read.up_to_id.get())? })
    })
    .await
}
