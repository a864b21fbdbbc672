//! The one message of a session.

use twilight_model::channel::message::component::ButtonStyle;
use twilight_util::builder::embed::{EmbedBuilder, EmbedFieldBuilder, EmbedFooterBuilder};

use super::message::{Message, WebApp, clipped, escaped, fitting, goods, paragraphs, time};
use crate::{
    domain::{
        people::hunter::Hunter,
        quest::{Quest, state::QuestState},
        types::ids::QuestId,
    },
    service::discord::work::Session,
};

const LONGEST_TITLE: usize = 256;
const LONGEST_FIELD: usize = 1024;
/// With the title and the fields, it keeps the embed under Discord's 6,000.
const LONGEST_DESCRIPTION: usize = 1500;

/// By this the message is found again, if it was posted but not recorded.
pub fn footer(quest: QuestId) -> String {
    format!("Session {quest}")
}

/// Names a session in a custom id. After a restore its id may be another quest's, and the time of posting shows that.
pub fn reference(quest: &Quest) -> String {
    format!("{}:{}", quest.id, quest.created_at.timestamp_micros())
}

pub fn render(id: QuestId, session: Option<&Session>, app: &WebApp) -> Message {
    let embed = EmbedBuilder::new().footer(EmbedFooterBuilder::new(footer(id)));
    let Some(Session { quest, going, waiting }) = session else {
        return Message::default().with_embed(embed.description("This session was deleted.").build());
    };
    let state = quest.lifecycle.state;
    let is_open = state == QuestState::Available;
    let status = match state {
        QuestState::Available => "",
        QuestState::Taken | QuestState::Submitted => "Under way: ",
        QuestState::Completed => "Played: ",
        QuestState::Cancelled => "Cancelled: ",
    };
    let mut embed = embed.title(clipped(&escaped(&format!("{status}{}", quest.definition.title)), LONGEST_TITLE));
    if let Some(page) = app.page(&format!("quests/{id}")) {
        embed = embed.url(page);
    }
    let outcome = match state {
        QuestState::Completed => quest.lifecycle.result.as_ref(),
        QuestState::Cancelled => quest.lifecycle.note.as_ref(),
        _ => None,
    };
    let mut texts = outcome.into_iter().chain(&quest.definition.description);
    if let Some(text) = texts.find(|text| !text.as_str().trim().is_empty()) {
        embed = embed.description(paragraphs(text.as_str(), LONGEST_DESCRIPTION));
    }
    let seats = match (is_open, going.is_empty()) {
        (true, true) if quest.awaits_seating() => "To be given out".into(),
        (true, true) => "Nobody yet".into(),
        _ => names(going),
    };
    let fields = [
        ("When".into(), when(quest)),
        ("Where".into(), quest.options().location.iter().map(|place| escaped(place.as_str())).collect()),
        ("Host".into(), quest.host.iter().map(|host| escaped(host.name.as_str())).collect()),
        ("For".into(), if is_open { power_range(quest) } else { String::new() }),
        ("Reward".into(), goods(&quest.rules, quest.reward(), quest.renown(), &quest.loot())),
        (if is_open { format!("Seats: {} of {}", going.len(), quest.max_hunters()) } else { "Company".into() }, seats),
        (if quest.awaits_seating() { "Signed up" } else { "Waiting list" }.to_owned(), names(waiting)),
    ];
    for (name, value) in fields.into_iter().filter(|(_, value)| !value.trim().is_empty()) {
        embed = embed.field(EmbedFieldBuilder::new(name, clipped(&value, LONGEST_FIELD)));
    }
    let message = Message::default().with_embed(embed.build());
    if !is_open {
        return message;
    }
    message.with_buttons([
        ("Join", ButtonStyle::Success, format!("join:{}", reference(quest))),
        ("Leave", ButtonStyle::Secondary, format!("leave:{}", reference(quest))),
    ])
}

pub fn when(quest: &Quest) -> String {
    let end = quest.ends_at().map(|end| format!(" until <t:{}:t>", end.timestamp())).unwrap_or_default();
    quest.starts_at().map_or_else(|| "No date yet".into(), |start| time(start) + &end)
}

fn power_range(quest: &Quest) -> String {
    let least = quest.rules.power_text(quest.min_power_each().max(quest.rules.min_power()));
    escaped(&match quest.max_power_each() {
        Some(most) => format!("{}, {least} to {most}", quest.rank().title()),
        None => format!("{}, {least} or more", quest.rank().title()),
    })
}

fn names(hunters: &[Hunter]) -> String {
    let line = |Hunter { profile, .. }: &Hunter| {
        escaped(&format!("{}, {}", profile.name, profile.power.rules().power_text(profile.power.points())))
    };
    fitting(hunters.iter().map(line), "\n", LONGEST_FIELD)
}
