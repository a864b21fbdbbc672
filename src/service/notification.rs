//! Reading one's notifications, and marking them as read.

use std::collections::BTreeSet;

use super::{Db, Page, Result, Window, auth::access::Caller};
use crate::{
    domain::{
        auth::permission::Permission,
        notification::{Notification, Wording},
        types::{ids::UserId, time_zone::TimeZone, value::Word},
    },
    store::{self, notification::Inbox},
};

pub struct Notifications {
    /// Each with its text.
    pub page: Page<(Notification, String)>,
    pub unread: i64,
}

/// Those whose notifications the caller gets: a player and their characters, whichever of them they act as.
pub fn recipients(db: &mut Db, caller: &Caller) -> Result<Vec<UserId>> {
    Ok(match caller.own_hunter() {
        Some(hunter) => store::notification::hunters_of(db, caller.guild, hunter, caller.signed_in_as)?,
        None if caller.is_api_key() => Vec::new(),
        // The Guild Master, who can be a session's host.
        None => vec![caller.signed_in_as],
    })
}

fn inbox(db: &mut Db, caller: &Caller) -> Result<Inbox> {
    let hunters = recipients(db, caller)?;
    let key = caller.api_key().map_or(0, |key| -key.0);
    let reader = hunters.first().map_or(key, |player| player.0);
    let permissions = Permission::ALL.iter().copied().filter(|permission| caller.has(*permission)).collect();
    Ok(Inbox { guild: caller.guild, hunters, permissions, reader })
}

/// Includes every change that was committed before the call. Times are worded in `zone`, or else in the guild's.
pub fn list(db: &mut Db, caller: &Caller, zone: Option<TimeZone>, window: Window) -> Result<Notifications> {
    store::event::sequence(db)?;
    let inbox = inbox(db, caller)?;
    let page = store::notification::list(db, &inbox, window)?;
    let unread = store::notification::count_unread(db, &inbox)?;
    let named = BTreeSet::from_iter(page.items.iter().flat_map(Notification::users));
    let wording = Wording {
        rules: caller.rules(),
        zone: zone.unwrap_or_else(|| caller.rules().zone()),
        now: chrono::Utc::now(),
        users: store::notification::names(db, caller.guild, Vec::from_iter(named))?,
        reader: inbox.hunters.first().copied(),
    };
    let page = page.map(|notification| {
        let text = wording.text_of(&notification);
        let hunter = notification.hunter.filter(|_| caller.own_hunter().is_some());
        (Notification { hunter, ..notification }, text)
    });
    Ok(Notifications { page, unread })
}

/// Marks those up to this id as read, and returns how many are still unread.
pub fn mark_read(db: &mut Db, caller: &Caller, up_to: i64) -> Result<i64> {
    let inbox = inbox(db, caller)?;
    store::notification::mark_read(db, &inbox, up_to)?;
    Ok(store::notification::count_unread(db, &inbox)?)
}

/// Deletes a batch of those that have expired, and says whether more may be left.
pub fn sweep(db: &mut Db) -> Result<bool> {
    Ok(store::notification::sweep(db)?)
}
