//! `/review`, with its Approve and Reject buttons. A result is for reviewers only, so it is never posted in the channel.

use twilight_model::{
    application::interaction::{Interaction, InteractionData, modal::ModalInteractionComponent},
    channel::message::{
        Component, Embed,
        component::{ButtonStyle, TextInput, TextInputStyle},
    },
    http::interaction::InteractionResponseData,
};
use twilight_util::builder::{
    embed::{EmbedBuilder, EmbedFieldBuilder},
    message::LabelBuilder,
};

use super::{
    Command, Request, approval,
    choice::{Choice, MANY, suggested},
    quests::{listed, perform},
    request::filled,
};
use crate::{
    discord::message::{Message, clipped, escaped, goods, paragraphs},
    domain::{
        error::{Code, FieldError},
        quest::{Quest, state::QuestState},
        types::{
            ids::{QuestId, UserId},
            text::{LongText, Text},
        },
    },
    service::{
        Db, Result,
        auth::access::{Caller, May, need::Review},
        discord::member::Member,
        quest::{
            QuestFilter,
            lifecycle::{Action, QuestStep},
        },
    },
};

pub const COMMANDS: &[Command] = &[Command {
    options: |_| vec![suggested("quest", "Left out, the oldest").build()],
    suggestions: &[("quest", choices)],
    ..Command::new("review", "For officers: approve or reject the results and characters that wait", review)
}];

/// Before the custom id of the form that a button opens.
const ASK_FOR_NOTE: &str = "note:";

fn reviewer(member: &Member) -> Result<May<Review>> {
    Caller::clone(&member.own).may()
}

/// Without their own, which they may not judge.
fn waiting(db: &mut Db, member: &Member) -> Result<Vec<Quest>> {
    reviewer(member)?;
    let own = member.hunters(db)?;
    let filter = QuestFilter { state: Some(QuestState::Submitted), ..QuestFilter::default() };
    let mut quests = listed(db, member, filter, MANY)?;
    quests.retain(|quest| quest.lifecycle.hunters.iter().all(|holder| own.iter().all(|it| it.id != holder.id)));
    Ok(quests)
}

fn choices(db: &mut Db, member: &Member, _: &str) -> Result<Vec<Choice>> {
    Ok(waiting(db, member)?.iter().map(|quest| Choice::of_quest(quest, quest.lifecycle.status().into())).collect())
}

fn submission(quest: &Quest) -> i64 {
    quest.lifecycle.submitted_at.map_or(0, |time| time.timestamp_micros())
}

/// After the lines, the chosen result. Without one, the oldest result or else the oldest character.
fn show(db: &mut Db, member: &Member, mut lines: Vec<String>, chosen: Option<i64>) -> Result<Message> {
    let (quests, characters) = (waiting(db, member)?, approval::waiting(db, member)?);
    let quest = quests.iter().find(|quest| chosen.is_none_or(|id| id == quest.id.0));
    let (embed, reference) = match (quest, characters.first(), chosen) {
        (Some(quest), ..) => (embed(quest), format!(":{}:{}", quest.id, submission(quest))),
        (None, Some(first), None) => {
            (approval::embed(db, member, first)?, format!("-character:{}:{}", first.id, approval::version(first)))
        }
        _ => {
            let none = if chosen.is_some() { "That does not wait" } else { "Nothing waits" };
            lines.push(format!("{none} for your review."));
            return Ok(Message::lines(lines));
        }
    };
    lines.push(format!("Waiting for review: {}", quests.len() + characters.len()));
    Ok(Message::lines(lines).with_embed(embed).with_buttons([
        ("Approve", ButtonStyle::Success, format!("approve{reference}")),
        ("Reject", ButtonStyle::Danger, format!("{ASK_FOR_NOTE}reject{reference}")),
    ]))
}

fn embed(quest: &Quest) -> Embed {
    let result = quest.lifecycle.result.as_ref().map_or("", LongText::as_str);
    EmbedBuilder::new()
        .title(clipped(&escaped(quest.definition.title.as_str()), 256))
        .description(if result.is_empty() { "They wrote nothing.".into() } else { paragraphs(result, 4096) })
        .field(EmbedFieldBuilder::new("By", clipped(&escaped(quest.lifecycle.status()), 1000)))
        .field(EmbedFieldBuilder::new("Reward", goods(&quest.rules, quest.reward(), quest.renown(), &quest.loot())))
        .build()
}

fn review(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let chosen = request.chosen(db, &member, "quest", choices)?;
    show(db, &member, Vec::new(), chosen.map(|(id, _)| id))
}

/// The form that Reject opens. It cannot be deferred and shows nothing, so rights are checked when it is sent.
#[allow(deprecated, reason = "a text input cannot be built without naming its old label")]
pub fn form_for(interaction: &Interaction) -> Option<InteractionResponseData> {
    let Some(InteractionData::MessageComponent(data)) = &interaction.data else { return None };
    let form = data.custom_id.strip_prefix(ASK_FOR_NOTE)?;
    let note = TextInput {
        id: None,
        custom_id: "note".into(),
        label: None,
        max_length: u16::try_from(LongText::MAX_CHARS).ok(),
        min_length: Some(1),
        placeholder: None,
        required: Some(true),
        style: TextInputStyle::Paragraph,
        value: None,
    };
    Some(InteractionResponseData {
        custom_id: Some(form.to_owned()),
        title: Some("Send it back".into()),
        components: Some(vec![Component::Label(
            LabelBuilder::new("What should they fix?", Component::TextInput(note)).build(),
        )]),
        ..InteractionResponseData::default()
    })
}

fn typed_into(component: &ModalInteractionComponent) -> Option<&str> {
    match component {
        ModalInteractionComponent::Label(label) => typed_into(&label.component),
        ModalInteractionComponent::TextInput(input) => Some(&input.value),
        _ => None,
    }
}

pub fn approve(db: &mut Db, request: &Request, quest: QuestId, submitted: i64) -> Result<Message> {
    let member = request.sender.member(db)?;
    judge(db, request, &member, (quest, submitted), Action::Approve(reviewer(&member)?))
}

/// What was typed into the form.
pub fn note(request: &Request) -> Result<LongText> {
    let typed = match &request.interaction.data {
        Some(InteractionData::ModalSubmit(data)) => data.components.iter().find_map(typed_into),
        _ => None,
    };
    filled("note", typed.map(LongText::parse).transpose().map_err(|message| FieldError::new("note", message))?)
}

pub fn reject(db: &mut Db, request: &Request, quest: QuestId, submitted: i64) -> Result<Message> {
    let member = request.sender.member(db)?;
    let action = Action::Reject { reviewer: reviewer(&member)?, note: note(request)? };
    judge(db, request, &member, (quest, submitted), action)
}

pub fn judge_character(
    db: &mut Db,
    request: &Request,
    character: (UserId, i64),
    note: Option<&LongText>,
) -> Result<Message> {
    let member = request.sender.member(db)?;
    request.once(db, |db| {
        let outcome = approval::decide(db, &member, character, note)?;
        show(db, &member, vec![outcome], None)
    })
}

/// Only the submission that was shown, and no later one.
fn judge(
    db: &mut Db,
    request: &Request,
    member: &Member,
    (quest, submitted): (QuestId, i64),
    action: Action,
) -> Result<Message> {
    let is_as_shown = move |now: Option<&Quest>| match now {
        Some(now) if now.lifecycle.state == QuestState::Submitted && submission(now) != submitted => {
            Err(Code::PreconditionFailed.because("This has been submitted again since. Use /review to read it."))
        }
        _ => Ok(()),
    };
    let step = QuestStep { quest, action, if_match: Box::new(is_as_shown) };
    request.once(db, |db| {
        let lines = perform(db, &step)?;
        show(db, member, lines, None)
    })
}
