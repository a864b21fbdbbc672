//! Builds messages. Their text is Markdown, so users' text must go through `escaped`.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sha2::{Digest, Sha256};
use twilight_model::{
    channel::message::{
        AllowedMentions, Component, Embed, MessageFlags,
        component::{ButtonStyle, SelectMenuType},
    },
    http::interaction::InteractionResponseData,
    id::Id,
};
use twilight_util::builder::message::{ActionRowBuilder, ButtonBuilder, SelectMenuBuilder, SelectMenuOptionBuilder};

pub use crate::webhook::markdown::{clipped, escaped};
use crate::{
    domain::{
        economy::{item::NamedItemQuantity, money::Coppers},
        guild::rulebook::Rules,
        quest::Quest,
        types::ids::Snowflake,
    },
    webhook::markdown::length,
};

const LONGEST_CONTENT: usize = 2000;
/// Of a choice or an option of a menu.
const LONGEST_LABEL: usize = 100;
pub const MAX_CHOICES: usize = 25;

/// The body of a reply, a post or an edit. It pings nobody but those given to `mentioning`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Message {
    content: String,
    embeds: Vec<Embed>,
    components: Vec<Component>,
    allowed_mentions: AllowedMentions,
}

impl Message {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self { content: clipped(text.as_ref(), LONGEST_CONTENT), ..Self::default() }
    }

    /// As many of the lines as fit.
    pub fn lines(lines: impl IntoIterator<Item = String>) -> Self {
        Self::text(fitting(lines, "\n", LONGEST_CONTENT))
    }

    pub fn mentioning(accounts: &[Snowflake], text: &str) -> Self {
        let mentions = String::from_iter(accounts.iter().map(|account| format!("<@{account}> ")));
        let users = accounts.iter().filter_map(|account| Id::new_checked(account.0.cast_unsigned())).collect();
        Self {
            allowed_mentions: AllowedMentions { users, ..AllowedMentions::default() },
            ..Self::text(mentions + text)
        }
    }

    pub fn with_embed(mut self, embed: Embed) -> Self {
        self.embeds.push(embed);
        self
    }

    /// Each button is its label, its style and its custom id.
    pub fn with_buttons<const N: usize>(mut self, buttons: [(&str, ButtonStyle, String); N]) -> Self {
        let add = |row: ActionRowBuilder, (label, style, id): (&str, ButtonStyle, String)| {
            row.component(ButtonBuilder::new(style).label(label).custom_id(id).build())
        };
        self.components.push(buttons.into_iter().fold(ActionRowBuilder::new(), add).build().into());
        self
    }

    /// Each option is its label, which is plain text, and its value. A menu without options is left out.
    pub fn with_menu(mut self, id: &str, placeholder: &str, options: Vec<(String, String)>) -> Self {
        if options.is_empty() {
            return self;
        }
        let add = |menu: SelectMenuBuilder, (name, value): (String, String)| {
            menu.option(SelectMenuOptionBuilder::new(label(&name), value).build())
        };
        let menu = SelectMenuBuilder::new(id, SelectMenuType::Text).placeholder(placeholder);
        let menu = options.into_iter().take(MAX_CHOICES).fold(menu, add).build();
        self.components.push(ActionRowBuilder::new().component(menu).build().into());
        self
    }

    /// As a reply that only the sender sees.
    pub fn into_private_reply(self) -> InteractionResponseData {
        InteractionResponseData {
            content: Some(self.content),
            embeds: Some(self.embeds),
            components: Some(self.components),
            allowed_mentions: Some(self.allowed_mentions),
            flags: Some(MessageFlags::EPHEMERAL),
            ..InteractionResponseData::default()
        }
    }
}

pub fn hash_of(body: &impl Serialize) -> String {
    hex::encode(Sha256::digest(serde_json::to_vec(body).unwrap_or_default()))
}

/// A hash that fits a custom id or a choice.
pub fn fingerprint(shown: &impl Serialize) -> i64 {
    hash_of(shown).get(..12).and_then(|start| i64::from_str_radix(start, 16).ok()).unwrap_or_default()
}

pub fn label(text: &str) -> String {
    clipped(text, LONGEST_LABEL)
}

/// Joins as many items as fit, and counts the rest.
pub fn fitting(items: impl IntoIterator<Item = String>, separator: &str, most: usize) -> String {
    let items = Vec::from_iter(items);
    let whole = items.join(separator);
    if length(&whole) <= most {
        return whole;
    }
    let mut room = most.saturating_sub(length("and 10000 more"));
    let mut kept = Vec::from_iter(items.iter().map_while(|item| {
        room = room.checked_sub(length(item) + length(separator))?;
        Some(item.clone())
    }));
    kept.push(format!("and {} more", items.len() - kept.len()));
    kept.join(separator)
}

/// Keeps its line breaks.
pub fn paragraphs(text: &str, most: usize) -> String {
    clipped(&Vec::from_iter(text.lines().map(escaped)).join("\n"), most)
}

pub fn bold(text: &str) -> String {
    format!("**{}**", escaped(text))
}

pub fn title(quest: &Quest) -> String {
    bold(quest.definition.title.as_str())
}

pub fn money(rules: &Rules, amount: Coppers) -> String {
    escaped(&rules.money(amount))
}

/// Such as "5 gp, 100 XP, 2 × Rope".
pub fn goods(rules: &Rules, amount: Coppers, renown: i64, loot: &[NamedItemQuantity]) -> String {
    let renown = (renown != 0).then(|| format!("{renown} {}", rules.words.renown));
    let amount = (amount.0 != 0 || (renown.is_none() && loot.is_empty())).then(|| rules.money(amount));
    let items = loot.iter().map(|lot| format!("{} × {}", lot.quantity, lot.name));
    fitting(amount.into_iter().chain(renown).chain(items).map(|part| escaped(&part)), ", ", 400)
}

/// Discord shows it in each reader's own zone.
pub fn time(moment: DateTime<Utc>) -> String {
    format!("<t:{}:F>", moment.timestamp())
}

/// The address of a guild's web app, if the server has a public URL.
#[derive(Clone)]
pub struct WebApp(pub Option<String>);

impl WebApp {
    pub fn page(&self, path: &str) -> Option<String> {
        self.0.as_ref().map(|address| format!("{address}#/{path}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_whole_until_it_is_too_long() {
        let list = |count, most| fitting(vec!["abcdefgh".to_owned(); count], ", ", most);
        assert_eq!(list(3, 28), "abcdefgh, abcdefgh, abcdefgh");
        assert_eq!(list(3, 27), "abcdefgh, and 2 more");
    }
}
