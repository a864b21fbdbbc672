//! Makes the calls of one job. Each may be made again without harm.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::json;
use twilight_model::id::{Id, marker::GenericMarker};
use ureq::http::Method;

use super::{
    client::{Api, Called},
    commands,
    message::{Message, WebApp, escaped, hash_of, time},
    session_message, snowflake,
};
use crate::{
    domain::{
        discord::{Bot, Failure},
        guild::rulebook::Rules,
        notification::Part,
        types::ids::Snowflake,
    },
    service::discord::{
        Features,
        work::{Job, LeasedJob, MessageJob, Notice, Outcome, RoleChange, SessionMessage},
    },
};

const UNKNOWN_MESSAGE: i64 = 10008;
const HISTORY_PAGE: usize = 100;
const DISCORD_EPOCH_MILLISECONDS: i64 = 1_420_070_400_000;
/// How far our clock may be ahead of Discord's.
const CLOCK_ERROR_MILLISECONDS: i64 = 30_000;

#[derive(Deserialize)]
struct Identified {
    id: Id<GenericMarker>,
}

pub fn perform(api: Api, LeasedJob { bot, rules, job, now, .. }: &LeasedJob, app: &WebApp) -> Called<Outcome> {
    match job {
        Job::Commands(features) => {
            register(api, bot.application.id, features, bot.progress.commands_hash.as_deref()).map(Outcome::Registered)
        }
        Job::Message(job) => show_session(api, bot, job, app),
        Job::Notice(notice) => notify(api, notice, rules, *now),
        Job::Role(RoleChange { account, server, role, is_given }) => {
            let method = if *is_given { Method::PUT } else { Method::DELETE };
            api.without_body(method, &format!("/guilds/{server}/members/{account}/roles/{role}"))
                .map(|()| Outcome::Done)
        }
    }
}

/// Registers the commands unless they have the hash `known`, and gives their hash.
pub fn register(api: Api, application: Snowflake, features: &Features, known: Option<&str>) -> Called<String> {
    let definitions = commands::definitions(features);
    let hash = hash_of(&definitions);
    if known != Some(&hash) {
        api.tell(Method::PUT, &format!("/applications/{application}/commands"), &definitions)?;
    }
    Ok(hash)
}

/// For some minutes, Discord answers a second post with the same nonce with the first message.
fn post(api: Api, channel: Snowflake, message: &Message, nonce: &str) -> Called<Snowflake> {
    #[derive(Serialize)]
    struct Post<'a> {
        #[serde(flatten)]
        message: &'a Message,
        nonce: &'a str,
        enforce_nonce: bool,
    }
    let body = Post { message, nonce, enforce_nonce: true };
    let posted: Identified = api.send(Method::POST, &format!("/channels/{channel}/messages"), &body)?;
    Ok(snowflake(posted.id))
}

fn show_session(api: Api, bot: &Bot, job: &MessageJob, app: &WebApp) -> Called<Outcome> {
    let SessionMessage { quest, posted, id, content_hash } = &job.message;
    let Some((channel, posted_at)) = *posted else { return Ok(Outcome::Gone) };
    let is_elsewhere = bot.settings.channel != Some(channel);
    let message = session_message::render(*quest, job.session.as_ref(), app);
    let hash = hash_of(&message);
    let path = |id: &Snowflake| format!("/channels/{channel}/messages/{id}");
    let step = || match id {
        Some(id) if is_elsewhere && !job.is_over() => {
            api.without_body(Method::DELETE, &path(id)).map(|()| Outcome::Gone)
        }
        Some(id) if content_hash.as_ref() == Some(&hash) => Ok(Outcome::Shown(*id, hash.clone())),
        Some(id) => api.tell(Method::PATCH, &path(id), &message).map(|()| Outcome::Shown(*id, hash.clone())),
        None => {
            let footer = session_message::footer(*quest);
            if job.was_tried
                && let Some(id) = find_posted(api, bot, channel, posted_at, &footer)?
            {
                return Ok(Outcome::Found(id));
            }
            if is_elsewhere || job.is_over() {
                return Ok(Outcome::Gone);
            }
            let id = post(api, channel, &message, &format!("{:x}", posted_at.timestamp_micros()))?;
            // Discord may have answered with an earlier try's message, which has that try's content.
            Ok(if job.was_tried { Outcome::Found(id) } else { Outcome::Shown(id, hash.clone()) })
        }
    };
    match step() {
        Err(Failure::Refused { code, .. }) if code == UNKNOWN_MESSAGE || is_elsewhere => Ok(Outcome::Gone),
        outcome => outcome,
    }
}

/// Looks among the latest messages, and in a busy channel among those that followed the try.
fn find_posted(
    api: Api,
    bot: &Bot,
    channel: Snowflake,
    tried_at: DateTime<Utc>,
    footer: &str,
) -> Called<Option<Snowflake>> {
    #[derive(Deserialize)]
    struct Listed {
        id: Id<GenericMarker>,
        author: Identified,
        #[serde(default)]
        embeds: Vec<serde_json::Value>,
    }
    let is_it = |message: &&Listed| {
        let has_footer = |embed: &serde_json::Value| embed.pointer("/footer/text").is_some_and(|text| text == footer);
        snowflake(message.author.id) == bot.application.account && message.embeds.iter().any(has_footer)
    };
    let first_id = (tried_at.timestamp_millis() - CLOCK_ERROR_MILLISECONDS - DISCORD_EPOCH_MILLISECONDS) << 22;
    for part in [String::new(), format!("&after={first_id}")] {
        let page: Vec<Listed> = api.get(&format!("/channels/{channel}/messages?limit={HISTORY_PAGE}{part}"))?;
        if let Some(found) = page.iter().find(is_it) {
            return Ok(Some(snowflake(found.id)));
        }
        if page.len() < HISTORY_PAGE {
            break;
        }
    }
    Ok(None)
}

fn notify(api: Api, notice: &Notice, rules: &Rules, now: DateTime<Utc>) -> Called<Outcome> {
    let text = markdown_of(notice, rules, now);
    // Officers share a notification, and a nonce counts for all of the bot's channels.
    let nonce = |account: Snowflake| hash_of(&(notice.notification.id, account)).chars().take(24).collect::<String>();
    let Some(&first) = notice.accounts.first() else { return Ok(Outcome::Done) };
    let (channel, message) = match notice.channel {
        Some(channel) => (channel, Message::mentioning(&notice.accounts, &text)),
        None => {
            let recipient = json!({"recipient_id": first.to_string()});
            let opened: Identified = api.send(Method::POST, "/users/@me/channels", &recipient)?;
            let is_for_review = ["quest.submitted", "hunter.submitted"]
                .contains(&notice.notification.event_type.as_str())
                && notice.notification.hunter.is_none();
            let hint = if is_for_review { " Use /review in the server." } else { "" };
            (snowflake(opened.id), Message::text(text + hint))
        }
    };
    post(api, channel, &message, &nonce(first)).map(|_| Outcome::Done)
}

/// Its plain text, escaped, with each time in a form that Discord shows in the reader's zone.
fn markdown_of(notice: &Notice, rules: &Rules, now: DateTime<Utc>) -> String {
    // No user's text has a control character.
    const TIME: &str = "\u{1}";
    let mut notification = notice.notification.clone();
    let mut times = Vec::new();
    for part in &mut notification.text.0 {
        if let Part::Time(moment) = part {
            times.push(time(*moment));
            *part = Part::Words(TIME.into());
        }
    }
    let mut times = times.into_iter();
    let text = notice.wording(rules, now).text_of(&notification);
    text.split(TIME).map(|words| escaped(words) + &times.next().unwrap_or_default()).collect()
}
