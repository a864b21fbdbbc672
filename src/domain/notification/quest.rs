//! Notices about quests and seats.

use super::{
    Cause, Lasts, Notice,
    Part::Doer,
    Text,
    economy::goods,
    session::to_hunters_and_host,
    text::{hunter, listed, quoted, text},
};
use crate::domain::{
    auth::permission::Permission,
    event::{AmendmentEvent, CompletionEvent, CounterCorrectionEvent, EventPayout, QuestEvent, SignUpEvent},
    quest::{options::Repeat, state::TakerKind},
    types::ids::{QuestId, UserId},
};

fn title(quest: &QuestEvent) -> Text {
    quoted(&quest.title)
}

fn participants(quest: &QuestEvent) -> impl Iterator<Item = i64> {
    quest.hunters.iter().map(|participant| participant.id)
}

fn to_participants(quest: &QuestEvent, text: Text) -> Notice {
    Notice::to(participants(quest), text).about(quest)
}

fn taker(quest: &QuestEvent) -> TakerKind {
    quest.taken_by.as_ref().map_or(TakerKind::Hunter, |taker| taker.kind)
}

fn for_whom(quest: &QuestEvent) -> &'static str {
    match taker(quest) {
        TakerKind::Hunter => " for you.",
        TakerKind::Party => " for your party.",
        TakerKind::Company => " for your company.",
    }
}

/// A party's run uses up each member's own.
fn run_used(quest: &QuestEvent) -> &'static str {
    match quest.repeat.filter(|_| taker(quest) == TakerKind::Party) {
        Some(Repeat::Day) => " It counts as your run for the day.",
        Some(Repeat::Week) => " It counts as your run for the week.",
        Some(Repeat::Month) => " It counts as your run for the month.",
        Some(Repeat::Once) => " It counts as your one run of it.",
        Some(Repeat::Always) | None => "",
    }
}

pub fn taken(quest: &QuestEvent) -> Notice {
    let text = match taker(quest) {
        TakerKind::Company => text![title(quest), " has begun."],
        TakerKind::Hunter | TakerKind::Party => text![Doer, " took ", title(quest), for_whom(quest), run_used(quest)],
    };
    to_participants(quest, text).lasts(Lasts::WhileTaken)
}

pub fn tasks_finished(quest: &QuestEvent) -> Notice {
    let text = text!["Every task of ", title(quest), " is done. It is ready to be submitted."];
    to_participants(quest, text).lasts(Lasts::WhileTaken)
}

pub fn submitted(quest: &QuestEvent, cause: Cause) -> Vec<Notice> {
    let own = match cause.is_clock {
        true => text!["Time ran out for ", title(quest), ". Its tasks were done, so it waits for review."],
        false => text![Doer, " submitted ", title(quest), for_whom(quest), " It waits for review."],
    };
    let review = text![title(quest), " by ", listed(participants(quest).map(hunter)), " waits for review."];
    vec![
        to_participants(quest, own).lasts(Lasts::WhileSubmitted),
        Notice::to_officers(Permission::Review, participants(quest), review).about(quest).lasts(Lasts::WhileSubmitted),
    ]
}

pub fn rejected(quest: &QuestEvent) -> Notice {
    let note = quest.note.as_ref().map_or("", |note| note.as_str());
    to_participants(quest, text![title(quest), " was sent back by ", Doer, "."]).memo(note).lasts(Lasts::WhileTaken)
}

pub fn completed(CompletionEvent { quest, payouts }: &CompletionEvent) -> Vec<Notice> {
    let paid = |payout: &EventPayout| {
        let pay = goods(payout.amount_coppers, payout.renown, &payout.loot);
        let pay = if pay.is_empty() { pay } else { text![", and you received ", pay] };
        let text = text![title(quest), " is complete", pay, ".", run_used(quest)];
        let notice = Notice::to([payout.hunter_id], text).about(quest);
        if quest.automatic { notice.including_doer() } else { notice }
    };
    payouts.iter().map(paid).collect()
}

/// Only to those whose share has changed, or who were added or removed.
pub fn amended(amendment @ AmendmentEvent { quest, payouts, previous_payouts }: &AmendmentEvent) -> Vec<Notice> {
    let told = |hunter: UserId| {
        let [now, before] = [payouts, previous_payouts].map(|payouts| {
            let payout = payouts.iter().find(|payout| payout.hunter_id == hunter.0)?;
            let share = goods(payout.amount_coppers, payout.renown, &payout.loot);
            Some(if share.is_empty() { text!["nothing"] } else { share })
        });
        let change = match (now, before) {
            (Some(now), Some(before)) if now != before => text!["your share is now ", now, ". It was ", before, "."],
            (Some(now), None) => text!["you took part, and your share is ", now, "."],
            (None, Some(before)) => text!["you did not take part. Your share was ", before, "."],
            _ => return None,
        };
        Some(Notice::to([hunter.0], text![Doer, " corrected ", title(quest), ": ", change]).about(quest))
    };
    amendment.hunter_ids().into_iter().filter_map(told).collect()
}

pub fn counter_corrected(CounterCorrectionEvent { hunter, key, amount, total, .. }: &CounterCorrectionEvent) -> Notice {
    let text = text![Doer, " corrected your count of ", quoted(key), " from ", total - amount, " to ", *total, "."];
    Notice::to([hunter.hunter_id], text)
}

/// A run that ends is deleted, so the notice is about its repeatable quest.
fn ended(quest: &QuestEvent, how: Text) -> Notice {
    let (id, outcome) = match quest.run_of {
        Some(repeatable) => (repeatable, " That run does not count."),
        None => (quest.quest_id, " It is back on the board."),
    };
    Notice { quest: Some(QuestId(id)), ..to_participants(quest, how.and(outcome)) }
}

pub fn abandoned(quest: &QuestEvent, cause: Cause) -> Notice {
    let is_by_a_companion = taker(quest) != TakerKind::Hunter && participants(quest).any(|id| cause.is_in_name_of(id));
    let how = match is_by_a_companion {
        true => text![Doer, " gave up ", title(quest), for_whom(quest)],
        false => text![Doer, " released you from ", title(quest), "."],
    };
    ended(quest, how)
}

pub fn expired(quest: &QuestEvent) -> Notice {
    ended(quest, text!["Time ran out for ", title(quest), "."])
}

pub fn deleted(quest: &QuestEvent) -> Notice {
    to_hunters_and_host(quest, text![Doer, " deleted ", title(quest), "."])
}

fn to_applicant(sign_up: &SignUpEvent, text: Text) -> Notice {
    Notice::to([sign_up.hunter_id], text).about(&sign_up.quest)
}

pub fn signed_up(sign_up: &SignUpEvent) -> Notice {
    let place = if sign_up.seated { ". You have a seat." } else { ". You are on the waiting list." };
    to_applicant(sign_up, text![Doer, " signed you up for ", title(&sign_up.quest), place]).lasts(Lasts::WhileSignedUp)
}

pub fn sign_up_left(sign_up: &SignUpEvent) -> Notice {
    to_applicant(sign_up, text![Doer, " took you off the sign-ups of ", title(&sign_up.quest), "."])
}

pub fn seated(sign_up: &SignUpEvent) -> Notice {
    let date = sign_up.quest.starts_at.map(|start| text![" on ", start]).unwrap_or_default();
    let text = text!["You have a seat: you are going to ", title(&sign_up.quest), date, "."];
    to_applicant(sign_up, text).lasts(Lasts::WhileSignedUp)
}
