//! An event's notices, as `event_outbox.notices` holds them for `store/event/sequence.sql`.

use serde::Serialize;

use crate::{
    domain::{
        notification::{Cause, Lasts, Notice, Recipients, Text},
        types::ids::{QuestId, UserId},
    },
    store::notification::officers_with,
};

#[derive(Serialize)]
pub struct NoticeRow {
    recipients: Vec<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    excluded: Option<Vec<UserId>>,
    doer_id: Option<UserId>,
    author_id: Option<UserId>,
    includes_doer: bool,
    quest_id: Option<QuestId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lasts: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<i64>,
    parts: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    memo: Option<String>,
}

impl NoticeRow {
    pub fn new(Notice { recipients, text, memo, quest, lasts, includes_doer }: Notice, cause: Cause) -> Self {
        let (recipients, excluded) = match recipients {
            Recipients::Hunters(hunters) => (hunters.into_iter().map(|hunter| hunter.0).collect(), None),
            Recipients::Officers(permission, except) => (vec![officers_with(permission)], Some(except)),
        };
        let subject = lasts.and_then(|lasts| match lasts {
            Lasts::UntilStart(start) => Some(start.timestamp_micros()),
            Lasts::WhileOffered(offer) => Some(offer.0),
            Lasts::WhilePending(hunter) => Some(hunter.0),
            Lasts::WhileProposed(proposal) => Some(proposal.0),
            Lasts::WhileTaken | Lasts::WhileSubmitted | Lasts::WhileSignedUp => None,
        });
        Self {
            recipients,
            excluded,
            doer_id: cause.doer,
            author_id: cause.principal,
            includes_doer,
            quest_id: quest,
            lasts: lasts.map(Into::into),
            subject,
            parts: text,
            memo,
        }
    }
}
