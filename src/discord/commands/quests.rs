//! `/quests`, `/take` and `/submit`.

use twilight_util::builder::command::BooleanBuilder;

use super::{
    Command, Request,
    account::own_data,
    choice::{Choice, MANY, suggested},
    request::{required, text_option},
};
use crate::{
    discord::message::{Message, bold, escaped, goods, paragraphs, time, title},
    domain::{
        people::hunter::HunterKey,
        quest::{
            Quest,
            eligibility::Mode,
            payout::{Settlement, split},
            state::QuestState,
        },
        types::{ids::QuestId, text::LongText},
    },
    service::{
        Db, Error, Order, Result, Window,
        auth::access::ActingHunter,
        discord::member::Member,
        quest::{
            self, Holding, QuestFilter,
            board::ListQuests,
            claim::ClaimQuest,
            expiry::Blocked,
            lifecycle::{Action, QuestStep, StepOutput},
            recommendations::{Recommend, Recommendations},
            take::Take,
        },
        use_case::run_alone,
        write::optimistic,
    },
};

pub const COMMANDS: &[Command] = &[
    Command::new("quests", "See the quests that you hold, and those that you can take", quests),
    Command {
        options: |_| {
            let done = BooleanBuilder::new("done", "Whether you have done it already, and hand it in at once");
            vec![suggested("quest", "The quest").required(true).build(), done.build()]
        },
        suggestions: &[("quest", takeable)],
        ..Command::new("take", "Take a quest", take)
    },
    Command {
        options: |_| {
            let quest = suggested("quest", "The quest. Left out, the one that you hold");
            vec![quest.build(), text_option::<LongText>("result", "What happened").build()]
        },
        suggestions: &[("quest", taken)],
        ..Command::new("submit", "Hand a quest in", submit)
    },
];

/// The terms of a choice that is for the party.
const WITH_PARTY: i64 = 1;
const LISTED: Window = Window { limit: 10, after: None };

fn recommended(db: &mut Db, member: &Member, window: Window) -> Result<Recommendations> {
    run_alone(db, &Recommend { caller: (*member.playing).clone(), hunter: None, only: None, window })
}

fn held(db: &mut Db, member: &Member) -> Result<Vec<Quest>> {
    let page = quest::of_hunter(db, &own_data(&member.playing)?, Holding::Held, Order::Asc, MANY)?;
    Ok(page.items.into_iter().map(|(quest, _)| quest).collect())
}

pub fn listed(db: &mut Db, member: &Member, filter: QuestFilter, window: Window) -> Result<Vec<Quest>> {
    let (page, _) = run_alone(db, &ListQuests { caller: (*member.own).clone(), filter, within_reach: false, window })?;
    Ok(page.items.iter().map(|quest| Quest::clone(quest)).collect())
}

/// Its deadline and the counts of its tasks.
fn progress(quest: &Quest) -> Vec<String> {
    let tasks = quest.tasks().map(|(task, done)| {
        let name = task.label.as_ref().map_or(task.key.as_str(), |label| label.as_str());
        format!("{} {done} of {}", escaped(name), task.count.get())
    });
    tasks.chain(quest.lifecycle.due_at.map(|due| format!("due {}", time(due)))).collect()
}

fn quests(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let mut lines = Vec::new();
    let mut section = |heading: &str, entries: Vec<String>| {
        lines.extend((!entries.is_empty()).then(|| format!("### {heading}")).into_iter().chain(entries));
    };
    let state = |quest: &Quest| match (quest.lifecycle.state, progress(quest)) {
        (QuestState::Submitted, _) => format!("{}: waits for review", title(quest)),
        (_, progress) if progress.is_empty() => title(quest),
        (_, progress) => format!("{}: {}", title(quest), progress.join(", ")),
    };
    section("You hold", held(db, &member)?.iter().map(state).collect());
    let Recommendations { first, party, .. } = recommended(db, &member, LISTED)?;
    for (heading, list) in [("To take alone", Some(first)), ("To take with your party", party)] {
        let Some(list) = list else { continue };
        let offer = |quest: &Quest| {
            let (share, _) = split(quest.reward(), list.hunters);
            format!("{}: {}", title(quest), goods(&quest.rules, share, quest.renown(), &quest.loot()))
        };
        let more = list.quests.next.map(|_| "There are more. Type a title into /take.".to_owned());
        let blocked = list.blocked_by.as_ref().map(|refusal| escaped(&refusal.detail));
        section(heading, list.quests.items.iter().map(|quest| offer(quest)).chain(more).chain(blocked).collect());
    }
    Ok(if lines.is_empty() { Message::text("There is no quest for you at the moment.") } else { Message::lines(lines) })
}

/// A search also finds quests that they cannot take, so that the refusal tells them why.
fn takeable(db: &mut Db, member: &Member, typed: &str) -> Result<Vec<Choice>> {
    let Recommendations { first, party, .. } = recommended(db, member, MANY)?;
    let reward = |quest: &Quest| quest.rules.money(quest.reward());
    let mut choices = Vec::from_iter(first.quests.items.iter().map(|quest| Choice::of_quest(quest, reward(quest))));
    for quest in party.iter().flat_map(|list| &list.quests.items) {
        let detail = format!("with your party, {}", reward(quest));
        choices.push(Choice { terms: Some(WITH_PARTY), ..Choice::of_quest(quest, detail) });
    }
    if !typed.is_empty() {
        let filter = QuestFilter { state: Some(QuestState::Available), search: typed.into(), ..QuestFilter::default() };
        for quest in listed(db, member, filter, Window::DEFAULT)? {
            if choices.iter().all(|choice| choice.id != quest.id.0) {
                choices.push(Choice::of_quest(&quest, reward(&quest)));
            }
        }
    }
    Ok(choices)
}

fn take(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let (id, terms) = required("quest", request.chosen(db, &member, "quest", takeable)?)?;
    let mode = if terms == Some(WITH_PARTY) { Mode::Party } else { Mode::Solo };
    let hunter = ActingHunter::Own(member.playing.clone());
    let take = Take { hunter, quest: QuestId(id), mode, if_match: Box::new(|_| Ok(())) };
    let claim = ClaimQuest { take, result: None };
    let attempt = |db: &mut Db| {
        request.once(db, |db| {
            if request.flag("done") == Some(true) {
                return Ok(Message::lines(payouts(&optimistic(db, |db| run_alone(db, &claim))?)));
            }
            let quest = optimistic(db, |db| run_alone(db, &claim.take))?;
            let description = quest.definition.description.as_ref().map(|text| paragraphs(text.as_str(), 1200));
            let heading = format!("You took {}. Hand it in with /submit.", title(&quest));
            Ok(Message::lines([heading].into_iter().chain(progress(&quest)).chain(description)))
        })
    };
    match attempt(db) {
        // What is in the way may be overdue.
        Err(Error::Refused(refusal)) => {
            let named = [member.playing.hunter(), id.into()].map(HunterKey::Id);
            Blocked::of(&refusal, member.own.guild, named.into_iter()).ok_or(refusal)?.expire_overdue(db)?;
            attempt(db)
        }
        result => result,
    }
}

fn taken(db: &mut Db, member: &Member, _: &str) -> Result<Vec<Choice>> {
    let taken = held(db, member)?.into_iter().filter(|quest| quest.lifecycle.state == QuestState::Taken);
    Ok(taken.map(|quest| Choice::of_quest(&quest, String::new())).collect())
}

fn submit(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let result = request.text("result")?;
    request.once(db, |db| {
        let id = match request.chosen(db, &member, "quest", taken)? {
            Some((id, _)) => id,
            None => match taken(db, &member, "")?.as_slice() {
                [] => return Ok(Message::text("You hold no quest to hand in. See /quests.")),
                [only] => only.id,
                _ => return Ok(Message::text("You hold several quests. Say which one to hand in.")),
            },
        };
        let action = Action::Submit { hunter: ActingHunter::Own(member.playing.clone()), result: result.clone() };
        let step = QuestStep { quest: QuestId(id), action, if_match: Box::new(|_| Ok(())) };
        Ok(Message::lines(perform(db, &step)?))
    })
}

/// Words what has become of the quest.
pub fn perform(db: &mut Db, step: &QuestStep) -> Result<Vec<String>> {
    Ok(match optimistic(db, |db| run_alone(db, step))? {
        StepOutput::Settlement(settlement, _) => payouts(&settlement),
        StepOutput::Quest(quest) => vec![format!("{} is sent back.", title(&quest))],
    })
}

pub fn payouts(settlement: &Settlement) -> Vec<String> {
    let quest = &settlement.quest;
    if quest.lifecycle.state != QuestState::Completed {
        return vec![format!("{} waits for review.", title(quest))];
    }
    [format!("{} is complete.", title(quest))].into_iter().chain(shares(settlement)).collect()
}

/// A line for each hunter who was paid.
pub fn shares(Settlement { quest, payouts, .. }: &Settlement) -> Vec<String> {
    let lines = quest.lifecycle.hunters.iter().filter_map(|hunter| {
        let payout = payouts.iter().find(|payout| payout.hunter == hunter.id)?;
        let share = goods(&quest.rules, payout.share, payout.renown, &quest.loot());
        Some(format!("{}: {share}", bold(hunter.name.as_str())))
    });
    lines.collect()
}
