//! `/move` and `/cancel`.

use chrono::Utc;
use twilight_util::builder::command::StringBuilder;

use super::{
    Command, Request,
    choice::{Choice, MANY, suggested},
    quests::listed,
    request::{filled, required, text_option},
    sessions::{has_sessions, local_start},
};
use crate::{
    discord::{
        message::{Message, title},
        session_message::when,
    },
    domain::{
        auth::permission::Permission,
        quest::{QuestChanges, options::StartTime, state::QuestState},
        types::{ids::QuestId, text::LongText, value::Change},
    },
    service::{
        Db, Result,
        auth::access::Caller,
        discord::member::Member,
        quest::{self, QuestFilter, schedule},
    },
    spreadsheet::cells::date_time::{self, DateOrder},
};

pub const STARTS: &str = "A session's start in the guild's time zone, such as 2027-01-31 19:30";

pub const COMMANDS: &[Command] = &[
    Command {
        is_used: has_sessions,
        options: |_| {
            let session = suggested("session", "The session").required(true);
            vec![session.build(), StringBuilder::new("starts", STARTS).required(true).build()]
        },
        suggestions: &[("session", planned)],
        ..Command::new("move", "For officers: give a session another start", move_session)
    },
    Command {
        is_used: has_sessions,
        options: |_| {
            let reason = text_option::<LongText>("reason", "What its players are told").required(true);
            vec![suggested("session", "The session").required(true).build(), reason.build()]
        },
        suggestions: &[("session", planned)],
        ..Command::new("cancel", "For hosts and officers: call a session off", cancel)
    },
];

/// The option `starts`. Nobody could join a session in the past, and it would get no message.
pub fn start(request: &Request) -> Result<Option<StartTime>> {
    request.parsed("starts", |text| match date_time::read(text, &DateOrder::ALL, &request.sender.rules.zone())? {
        start if start <= Utc::now() => Err("is in the past".into()),
        start => StartTime::new(start),
    })
}

/// The sessions in that state, soonest first. Without one of `permissions`, only those that the member hosts.
pub fn sessions_run_by(
    db: &mut Db,
    member: &Member,
    permissions: &[Permission],
    state: QuestState,
    typed: &str,
) -> Result<Vec<Choice>> {
    let runs_all = permissions.iter().any(|permission| member.own.permissions().allows(*permission));
    let hosts = if runs_all { None } else { Some(member.hunters(db)?.iter().map(|hunter| hunter.id).collect()) };
    let filter =
        QuestFilter { state: Some(state), has_seats: Some(true), hosts, search: typed.into(), ..Default::default() };
    Ok(listed(db, member, filter, MANY)?.iter().map(|quest| Choice::of_quest(quest, local_start(quest))).collect())
}

fn planned(db: &mut Db, member: &Member, typed: &str) -> Result<Vec<Choice>> {
    sessions_run_by(db, member, &[Permission::Quests, Permission::Review], QuestState::Available, typed)
}

fn move_session(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let officer = Caller::clone(&member.own).may()?;
    let starts_at = Change::Set(Some(required("starts", start(request)?)?));
    let changes = QuestChanges { starts_at, ..QuestChanges::default() };
    request.once(db, |db| {
        let id = QuestId(required("session", request.chosen(db, &member, "session", planned)?)?.0);
        let quest = quest::update(db, &officer, id, &changes, &|_| Ok(()))?;
        Ok(Message::text(format!("{} is moved to {}.", title(&quest), when(&quest))))
    })
}

fn cancel(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let reason = filled("reason", request.text("reason")?)?;
    request.once(db, |db| {
        let id = QuestId(required("session", request.chosen(db, &member, "session", planned)?)?.0);
        let quest = schedule::cancel(db, &member.own, id, &reason, &|_| Ok(()))?;
        Ok(Message::text(format!("{} is cancelled: {}", title(&quest), when(&quest))))
    })
}
