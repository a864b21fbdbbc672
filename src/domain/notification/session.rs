//! Notices about a session's time, place and seats.

use std::collections::BTreeSet;

use super::{
    Lasts, Notice,
    Part::Doer,
    Text,
    text::{hunter, named, quoted, text},
};
use crate::domain::event::{CancellationEvent, QuestEvent, RescheduleEvent, SignUpEvent, UnseatingEvent};

pub(super) fn to_hunters_and_host(quest: &QuestEvent, text: Text) -> Notice {
    let everyone = BTreeSet::from_iter(quest.hunters.iter().chain(quest.host.as_deref()).map(|one| one.id));
    Notice::to(everyone, text).about(quest)
}

pub fn posted(quest: &QuestEvent) -> Option<Notice> {
    let date = quest.starts_at.map(|start| text![" on ", start]).unwrap_or_default();
    let text = text![Doer, " made you the host of ", quoted(&quest.title), date, "."];
    Some(Notice::to([quest.host.as_ref()?.id], text).about(quest))
}

pub fn reminder(quest: &QuestEvent) -> Option<Notice> {
    let start = quest.starts_at?;
    let place = quest.location.as_deref().map(|place| text![" Where: ", named(place)]).unwrap_or_default();
    Some(
        to_hunters_and_host(quest, text![quoted(&quest.title), " starts on ", start, ".", place])
            .lasts(Lasts::UntilStart(start)),
    )
}

pub fn rescheduled(RescheduleEvent { quest, previous_starts_at, previous_location }: &RescheduleEvent) -> Notice {
    let title = || quoted(&quest.title);
    let time = match (*previous_starts_at, quest.starts_at) {
        (old, new) if old == new => None,
        (Some(old), Some(new)) => Some(text![title(), " was moved from ", old, " to ", new, "."]),
        (Some(old), None) => Some(text![title(), " is no longer on ", old, ", and has no new date yet."]),
        (None, new) => new.map(|new| text![title(), " now has a date: ", new, "."]),
    };
    let place = (*previous_location != quest.location).then(|| match &quest.location {
        Some(place) => text![" has a new location: ", named(place)],
        None => text![" no longer has a location."],
    });
    let text = match (time, place) {
        (Some(time), Some(place)) => text![time, " It", place],
        (Some(time), None) => time,
        (None, place) => text![title(), place.unwrap_or_default()],
    };
    to_hunters_and_host(quest, text)
}

/// A session that was deleted has no reason, and `quest.deleted` tells of it.
pub fn cancelled(CancellationEvent { quest, reason }: &CancellationEvent) -> Option<Notice> {
    let date = quest.starts_at.map(|start| text![" on ", start]).unwrap_or_default();
    Some(
        to_hunters_and_host(quest, text![quoted(&quest.title), date, " was cancelled by ", Doer, "."])
            .memo(reason.as_ref()?),
    )
}

/// One who was taken off the list is told by `quest.sign_up_left`.
pub fn unseated(UnseatingEvent { sign_up, waiting }: &UnseatingEvent) -> Option<Notice> {
    let text = text!["You no longer have a seat at ", quoted(&sign_up.quest.title), ". You are on the waiting list."];
    waiting.then(|| Notice::to([sign_up.hunter_id], text).about(&sign_up.quest).lasts(Lasts::WhileSignedUp))
}

/// The seated are told by `quest.seated`.
pub fn seats_given(quest: &QuestEvent) -> Vec<Notice> {
    let waiting =
        quest.hunters.iter().zip(1 - quest.seats_taken..).filter(|(_, number)| *number > 0).map(|(waiting, number)| {
            let text = text![
                "The seats of ",
                quoted(&quest.title),
                " are given out. You are number ",
                number,
                " on the waiting list."
            ];
            Notice::to([waiting.id], text).about(quest).lasts(Lasts::WhileSignedUp)
        });
    waiting.collect()
}

pub fn seat_left(SignUpEvent { quest, hunter_id, seated, .. }: &SignUpEvent) -> Option<Notice> {
    let host = quest.host.as_ref().filter(|_| *seated)?;
    Some(
        Notice::to([host.id], text![hunter(*hunter_id), " is no longer coming to ", quoted(&quest.title), "."])
            .about(quest),
    )
}
