//! Chooses the notifications that go into the bot's next message.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        discord::Bot,
        guild::{Role, rulebook::Rules},
        notification::{Notification, Wording},
        types::{
            ids::{Snowflake, UserId},
            text::Name,
        },
    },
    service::{Db, Result},
    store::{self, discord::notice::QueuedNotice},
};

/// The types of notification that mention their players in the channel.
pub(super) const MENTIONED: [&str; 7] = [
    "quest.reminder",
    "quest.starting",
    "quest.rescheduled",
    "quest.cancelled",
    "quest.deleted",
    "quest.seated",
    "quest.unseated",
];

/// So many mentions fit a message beside its text.
const MAX_MENTIONS: i64 = 40;

/// One notification, or several that say the same to different members.
pub struct Notice {
    pub notification: Notification,
    /// `None` for a direct message.
    pub channel: Option<Snowflake>,
    pub accounts: Vec<Snowflake>,
    pub(super) queued: Vec<QueuedNotice>,
    users: BTreeMap<UserId, (Name, Role)>,
}

impl Notice {
    pub fn wording<'a>(&self, rules: &'a Rules, now: DateTime<Utc>) -> Wording<'a> {
        let reader = self.queued.first().map(|notice| notice.hunter);
        Wording { rules, zone: rules.zone(), now, users: self.users.clone(), reader }
    }
}

pub(super) enum Next {
    Send(Box<Notice>),
    /// Some were out of date and have been dropped. There may be more.
    Dropped,
    Nothing,
}

/// Mentions come first. Without a channel, they are direct messages like the rest.
pub(super) fn next(db: &mut Db, bot: &Bot) -> Result<Next> {
    let guild = bot.guild;
    let mut queued = store::discord::notice::oldest(db, guild, true, MAX_MENTIONS)?;
    if queued.is_empty() {
        queued = store::discord::notice::oldest(db, guild, false, 1)?;
    }
    let Some(first) = queued.first() else { return Ok(Next::Nothing) };
    let channel = bot.open_channel().filter(|_| first.is_mention);

    let mut chosen: Option<Notification> = None;
    let (mut accounts, mut sent, mut dropped) = (Vec::new(), Vec::new(), Vec::new());
    for notice in queued {
        let account = notice.account.filter(|_| channel.is_some() || notice.wants_direct_messages);
        let Some((account, found)) = account.zip(store::discord::notice::current(db, guild, &notice)?) else {
            dropped.push(notice);
            continue;
        };
        if chosen.as_ref().is_some_and(|chosen| channel.is_none() || !says_the_same(chosen, &found)) {
            break;
        }
        chosen.get_or_insert(found);
        accounts.extend((!accounts.contains(&account)).then_some(account));
        sent.push(notice);
    }
    store::discord::notice::delete(db, guild, &dropped)?;
    let Some(mut notification) = chosen else { return Ok(Next::Dropped) };
    // A mention says whom it is for.
    notification.hunter = notification.hunter.filter(|_| channel.is_none());
    let users = store::notification::names(db, guild, Vec::from_iter(BTreeSet::from_iter(notification.users())))?;
    Ok(Next::Send(Box::new(Notice { notification, channel, accounts, queued: sent, users })))
}

fn says_the_same(one: &Notification, other: &Notification) -> bool {
    (one.quest, one.doer, &one.text, &one.memo) == (other.quest, other.doer, &other.text, &other.memo)
}
