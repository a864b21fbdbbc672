//! `/settle` and `/correct`.

use chrono::Utc;
use twilight_model::application::command::CommandOption;
use twilight_util::builder::command::{IntegerBuilder, StringBuilder};

use super::{
    Command, Request,
    choice::{Choice, MANY, hunter_named, suggested},
    quests::{listed, payouts, shares},
    request::{required, text_option},
    schedule::sessions_run_by,
    sessions::{has_sessions, local_start},
};
use crate::{
    discord::message::{Message, title},
    domain::{
        auth::permission::Permission,
        error::{Code, FieldError, Refusal},
        quest::{Quest, amendment::Amendment, lifecycle::Ruling, options::Seats, state::QuestState},
        types::{
            ids::{QuestId, UserId},
            text::LongText,
            value::count,
        },
    },
    service::{
        Db, Order, Result,
        auth::access::Caller,
        discord::member::Member,
        quest::{self, QuestFilter, amend, session, sign_up},
    },
};

pub const COMMANDS: &[Command] = &[
    Command {
        options: |_| options(suggested("quest", "The session or quest"), "the seated"),
        suggestions: &[("quest", unsettled)],
        ..Command::new("settle", "For hosts and officers: complete a session or quest, and pay it", settle)
    },
    Command {
        is_used: has_sessions,
        options: |_| options(suggested("session", "The session"), "the same"),
        suggestions: &[("session", settled)],
        ..Command::new("correct", "For officers: change whom a settled session paid, or how much", correct)
    },
];

fn options(subject: StringBuilder, by_default: &str) -> Vec<CommandOption> {
    vec![
        subject.required(true).build(),
        text_option::<LongText>("result", "What happened. A session's is shown in the channel").build(),
        StringBuilder::new("attended", format!("All who came: mentions, or names with commas. Left out, {by_default}"))
            .build(),
        StringBuilder::new("reward", "For all together, in place of its own reward").build(),
        IntegerBuilder::new("renown", "For each, in place of its own renown or XP").min_value(0).build(),
    ]
}

fn ruling(request: &Request) -> Result<Ruling> {
    Ok(Ruling {
        result: request.text("result")?,
        reward: request.money("reward")?,
        renown: request.number("renown")?,
        host_reward: None,
    })
}

/// A reviewer's are all sessions and held quests, and anyone else's the sessions that they host.
fn unsettled(db: &mut Db, member: &Member, typed: &str) -> Result<Vec<Choice>> {
    let mut choices = Vec::new();
    for state in [QuestState::Taken, QuestState::Submitted, QuestState::Available] {
        choices.extend(sessions_run_by(db, member, &[Permission::Review], state, typed)?);
    }
    if member.own.permissions().allows(Permission::Review) {
        for state in [QuestState::Taken, QuestState::Submitted] {
            let filter = QuestFilter { state: Some(state), search: typed.into(), ..Default::default() };
            let held = listed(db, member, filter, MANY)?.into_iter().filter(|quest| !quest.has_seats());
            choices.extend(held.map(|quest| Choice::of_quest(&quest, quest.lifecycle.status().to_owned())));
        }
    }
    Ok(choices)
}

/// The latest first.
fn settled(db: &mut Db, member: &Member, typed: &str) -> Result<Vec<Choice>> {
    let filter = QuestFilter {
        state: Some(QuestState::Completed),
        has_seats: Some(true),
        order: Order::Desc,
        search: typed.into(),
        ..Default::default()
    };
    Ok(listed(db, member, filter, MANY)?.iter().map(|quest| Choice::of_quest(quest, local_start(quest))).collect())
}

/// A mention means the character with whom that player went or signed up, if there is one.
fn attended(db: &mut Db, request: &Request, member: &Member, id: QuestId) -> Result<Option<Vec<UserId>>> {
    let Some(text) = request.raw("attended") else { return Ok(None) };
    let went = quest::get(db, &member.own, id)?.lifecycle.hunters;
    let signed_up = sign_up::list(db, &member.own, id, MANY)?.items;
    let went = went.iter().map(|it| Choice::new(it.id.0, it.name.as_str(), String::new()));
    let signed_up = signed_up.iter().map(|(it, _)| Choice::new(it.id.0, it.name.as_str(), String::new()));
    let likely = Vec::from_iter(went.chain(signed_up));
    let mut hunters = Vec::new();
    for name in text.replace("<@", ",<@").replace('>', ">,").split(',').filter(|name| !name.trim().is_empty()) {
        let hunter = hunter_named(db, member, "attended", name, &likely)?;
        hunters.extend((!hunters.contains(&hunter)).then_some(hunter));
        if count(&hunters) > Seats::GREATEST {
            break;
        }
    }
    if !(1..=Seats::GREATEST).contains(&count(&hunters)) {
        return Err(FieldError::new("attended", format!("must name from 1 to {} members", Seats::GREATEST)).into());
    }
    Ok(Some(hunters))
}

/// Weekly sessions share a title, so the wrong one is easily chosen, and a settled one cannot be opened again.
fn check_due(quest: Option<&Quest>) -> std::result::Result<(), Refusal> {
    let Some(quest) = quest.filter(|quest| quest.has_seats()) else { return Ok(()) };
    let detail = match quest.lifecycle.state {
        QuestState::Completed => "This session is settled already. Use /correct to change it.".to_owned(),
        QuestState::Available if quest.starts_at().is_some_and(|start| start > Utc::now()) => format!(
            "This session is not until {}. If it was played early, settle it in the web app.",
            local_start(quest)
        ),
        _ => return Ok(()),
    };
    Err(Code::PreconditionFailed.because(detail))
}

fn settle(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let ruling = ruling(request)?;
    request.once(db, |db| {
        let id = QuestId(required("quest", request.chosen(db, &member, "quest", unsettled)?)?.0);
        let came = attended(db, request, &member, id)?;
        let settlement = session::settle(db, &member.own, id, &ruling, came.as_deref(), &[], &check_due)?;
        Ok(Message::lines(payouts(&settlement)))
    })
}

fn correct(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let reviewer = Caller::clone(&member.own).may()?;
    let ruling = ruling(request)?;
    request.once(db, |db| {
        let id = QuestId(required("session", request.chosen(db, &member, "session", settled)?)?.0);
        let hunters = attended(db, request, &member, id)?;
        let amendment = Amendment { ruling: ruling.clone(), hunters, ..Amendment::default() };
        let settlement = amend::amend(db, &reviewer, id, &amendment, &|_| Ok(()))?;
        let heading = format!("{} now stands as follows.", title(&settlement.quest));
        Ok(Message::lines([heading].into_iter().chain(shares(&settlement))))
    })
}
