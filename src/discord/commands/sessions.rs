//! `/sessions`, and the Join and Leave buttons.

use super::{
    Command, Request,
    account::{own_data, rank_and_power},
    choice::MANY,
    out_of_date,
    quests::listed,
};
use crate::{
    discord::{
        message::{MAX_CHOICES, Message, bold, title},
        session_message::{reference, when},
    },
    domain::{
        people::hunter::Hunter,
        quest::{Quest, state::QuestState},
        types::ids::{QuestId, UserId},
    },
    service::{
        Db, Order, Result, Window,
        discord::{Features, member::Member},
        quest::{self, Holding, QuestFilter, Timing, sign_up},
    },
};

pub const COMMANDS: &[Command] = &[Command {
    is_used: has_sessions,
    ..Command::new("sessions", "See the coming sessions, and join or leave one", sessions)
}];

pub fn has_sessions(features: &Features) -> bool {
    features.has_sessions || !features.rules.is_classic()
}

/// A session's id, and its time of posting in microseconds.
type Reference = (QuestId, i64);

fn find(db: &mut Db, member: &Member, (id, posted): Reference) -> Result<Quest> {
    Some(quest::get(db, &member.own, id)?)
        .filter(|it| it.created_at.timestamp_micros() == posted)
        .ok_or_else(out_of_date)
}

/// Plain text, for where Discord shows no timestamps.
pub fn local_start(quest: &Quest) -> String {
    let zone = quest.rules.zone();
    let text = |start| format!("{} {zone}", zone.local_time(start).format("%a %-d %b %H:%M"));
    quest.starts_at().map_or_else(|| "no date yet".into(), text)
}

fn sessions(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let mut joined = Vec::new();
    for hunter in member.hunters(db)? {
        let own = own_data(&member.acting_as(db, hunter.id)?)?;
        let page = quest::of_hunter(db, &own, Holding::SignedUp, Order::Asc, MANY)?;
        joined.extend(page.items.into_iter().map(|(quest, _)| (quest.id, hunter.id)));
    }
    let filter = QuestFilter {
        state: Some(QuestState::Available),
        has_seats: Some(true),
        when: Some(Timing::Upcoming),
        ..QuestFilter::default()
    };
    let window = Window { limit: u16::try_from(MAX_CHOICES).unwrap_or(u16::MAX), after: None };
    let (mut lines, mut to_join, mut to_leave) = (Vec::new(), Vec::new(), Vec::new());
    for quest in listed(db, &member, filter, window)? {
        let own = joined.iter().find(|(id, _)| *id == quest.id);
        let place = match own.map(|(_, hunter)| sign_up::get(db, &member.own, quest.id, *hunter)).transpose()? {
            Some((_, place)) if place.seated => ". You have a seat",
            Some(_) => ". You are waiting for a seat",
            None => "",
        };
        let seats = format!("{} of {} seats taken", quest.seats_taken(), quest.max_hunters());
        lines.push(format!("{}: {}, {seats}{place}", title(&quest), when(&quest)));
        let option = (format!("{} · {}", local_start(&quest), quest.definition.title), reference(&quest));
        if own.is_some() { &mut to_leave } else { &mut to_join }.push(option);
    }
    if lines.is_empty() {
        return Ok(Message::text("No session is planned."));
    }
    Ok(Message::lines(lines).with_menu("join", "Join a session", to_join).with_menu(
        "leave",
        "Leave a session",
        to_leave,
    ))
}

/// A player with several characters is first asked who comes.
pub fn join(db: &mut Db, request: &Request, session: Reference, hunter: Option<UserId>) -> Result<Message> {
    let member = request.sender.member(db)?;
    let quest = find(db, &member, session)?;
    quest.check_available_session()?;
    let mut active = member.hunters(db)?;
    active.retain(|hunter| !hunter.status.retired && !hunter.status.pending);
    let hunter = match (hunter, active.as_slice()) {
        (Some(chosen), _) => chosen,
        (None, []) => member.own.hunter(),
        (None, [only]) => only.id,
        (None, several) => {
            let option = |it: &Hunter| (format!("{} · {}", it.profile.name, rank_and_power(it)), it.id.to_string());
            let question = Message::text(format!("Who comes to {}?", title(&quest)));
            let id = format!("join:{}", reference(&quest));
            return Ok(question.with_menu(&id, "Choose a character", several.iter().map(option).collect()));
        }
    };
    let player = member.acting_as(db, hunter)?;
    request.once(db, |db| {
        let (hunter, place) = sign_up::join(db, &player, quest.id)?;
        let outcome = match (place.seated, quest.awaits_seating()) {
            (true, _) => "has a seat at".to_owned(),
            (false, true) => "has asked for a seat at".to_owned(),
            (false, false) => format!("is number {} on the waiting list of", place.position - quest.seats_open()),
        };
        Ok(Message::text(format!("{} {outcome} {}: {}", bold(hunter.name.as_str()), title(&quest), when(&quest))))
    })
}

pub fn leave(db: &mut Db, request: &Request, session: Reference) -> Result<Message> {
    let member = request.sender.member(db)?;
    let quest = find(db, &member, session)?;
    let own = member.hunters(db)?;
    request.once(db, |db| {
        let signed_up = sign_up::list(db, &member.own, quest.id, MANY)?.items;
        let Some(hunter) = own.iter().find(|hunter| signed_up.iter().any(|(listed, _)| listed.id == hunter.id)) else {
            return Ok(Message::text(format!("You have not signed up for {}.", title(&quest))));
        };
        let player = member.acting_as(db, hunter.id)?;
        sign_up::leave(db, &player, quest.id, hunter.id)?;
        Ok(Message::text(format!("{} has left {}.", bold(hunter.profile.name.as_str()), title(&quest))))
    })
}
