//! A notification's text. It is stored in parts and worded when it is read, so it holds no hunter's name, and can show
//! times in its reader's zone.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::Notification;
use crate::domain::{
    economy::money::Coppers,
    guild::{Role, rulebook::Rules},
    types::{ids::UserId, text::Name, time_zone::TimeZone},
};

/// Stored as JSON, so no variant may be renamed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Words(String),
    /// Text that a user chose, such as a title.
    Named(String),
    Hunter(UserId),
    /// Whoever caused the event.
    Doer,
    Time(DateTime<Utc>),
    Money(i64),
    Renown(i64),
    Power(i64),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text(pub Vec<Part>);

/// Joins words, parts, times and other texts.
macro_rules! text {
    ($($piece:expr),+ $(,)?) => {
        $crate::domain::notification::Text::default()$(.and($piece))+
    };
}
pub(super) use text;

impl Text {
    pub(super) fn and(mut self, piece: impl Into<Self>) -> Self {
        self.0.extend(piece.into().0);
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Part> for Text {
    fn from(part: Part) -> Self {
        Self(vec![part])
    }
}

/// Only for our own words. A user's go through `named` or `quoted`.
impl From<&'static str> for Text {
    fn from(words: &'static str) -> Self {
        Part::Words(words.to_owned()).into()
    }
}

impl From<i64> for Text {
    fn from(number: i64) -> Self {
        Part::Words(number.to_string()).into()
    }
}

impl From<DateTime<Utc>> for Text {
    fn from(time: DateTime<Utc>) -> Self {
        Part::Time(time).into()
    }
}

pub(super) fn named(words: &str) -> Text {
    Part::Named(words.to_owned()).into()
}

pub(super) fn quoted(words: &str) -> Text {
    text!["“", named(words), "”"]
}

pub(super) fn hunter(id: i64) -> Text {
    Part::Hunter(UserId(id)).into()
}

/// "its level from 1 to 3". `None` if the two are the same.
pub(super) fn changed<T: Into<Text> + PartialEq>(what: impl Into<Text>, before: T, after: T) -> Option<Text> {
    (before != after).then(|| text![what, " from ", before, " to ", after])
}

/// "A, B and C".
pub(super) fn listed(items: impl IntoIterator<Item = Text>) -> Text {
    let mut items = items.into_iter().peekable();
    let mut list = items.next().unwrap_or_default();
    while let Some(item) = items.next() {
        list = list.and(if items.peek().is_some() { ", " } else { " and " }).and(item);
    }
    list
}

impl Notification {
    /// The users whose names its wording may need.
    pub fn users(&self) -> impl Iterator<Item = UserId> {
        let named = self.text.0.iter().filter_map(|part| if let Part::Hunter(id) = part { Some(*id) } else { None });
        named.chain(self.doer).chain(self.hunter)
    }
}

/// Words notifications as plain text, for one reader.
pub struct Wording<'a> {
    pub rules: &'a Rules,
    pub zone: TimeZone,
    pub now: DateTime<Utc>,
    pub users: BTreeMap<UserId, (Name, Role)>,
    /// A notification for any other hunter says whom it is for.
    pub reader: Option<UserId>,
}

impl Wording<'_> {
    pub fn text_of(&self, notification: &Notification) -> String {
        let mut text = String::new();
        for part in &notification.text.0 {
            let begins_sentence = text.is_empty() || text.ends_with(". ");
            text += &match part {
                Part::Words(words) | Part::Named(words) => words.clone(),
                Part::Hunter(id) => self.name(Some(*id), begins_sentence),
                Part::Doer => self.name(notification.doer, begins_sentence),
                Part::Time(time) => self.time(*time),
                Part::Money(coppers) => self.rules.money(Coppers(*coppers)),
                Part::Renown(renown) => format!("{renown} {}", self.rules.words.renown),
                Part::Power(power) => self.rules.power_text(*power),
            };
        }
        if let Some(memo) = &notification.memo {
            text = format!("{}: “{memo}”", text.trim_end_matches('.'));
        }
        match notification.hunter.filter(|hunter| Some(*hunter) != self.reader) {
            Some(character) => format!("For {}: {text}", self.name(Some(character), false)),
            None => text,
        }
    }

    fn name(&self, user: Option<UserId>, begins_sentence: bool) -> String {
        let (first, later) = match user.map(|id| self.users.get(&id)) {
            Some(Some((name, Role::Hunter))) => return name.to_string(),
            Some(Some((_, Role::GuildMaster))) => ("The Guild Master", "the Guild Master"),
            Some(None) => ("A former member", "a former member"),
            None => ("The guild", "the guild"),
        };
        if begins_sentence { first } else { later }.to_owned()
    }

    /// A weekday is enough only for today and the next six days.
    fn time(&self, time: DateTime<Utc>) -> String {
        let local = self.zone.local_time(time);
        let format = match (local.date() - self.zone.local_time(self.now).date()).num_days() {
            0..=6 => "%A %H:%M",
            -180..=180 => "%A %H:%M (%-d %B)",
            _ => "%A %H:%M (%-d %B %Y)",
        };
        local.format(format).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::guild::rulebook::CLASSIC;

    #[test]
    fn a_time_has_its_date_unless_it_is_in_the_coming_week_of_the_readers_zone() {
        let wording = Wording {
            rules: &CLASSIC,
            zone: TimeZone::named("Europe/Berlin").unwrap(),
            now: "2027-01-01T12:00:00Z".parse().unwrap(),
            users: BTreeMap::new(),
            reader: None,
        };
        for (time, text) in [
            ("2026-12-31T22:59:00Z", "Thursday 23:59 (31 December)"),
            ("2026-12-31T23:00:00Z", "Friday 00:00"),
            ("2027-01-07T22:59:00Z", "Thursday 23:59"),
            ("2027-01-07T23:00:00Z", "Friday 00:00 (8 January)"),
            ("2027-06-30T17:30:00Z", "Wednesday 19:30 (30 June)"),
            ("2027-07-01T17:30:00Z", "Thursday 19:30 (1 July 2027)"),
        ] {
            assert_eq!(wording.time(time.parse().unwrap()), text);
        }
    }

    #[test]
    fn stored_parts_keep_their_form() {
        let text = text!["a", named("b"), hunter(7), Part::Doer, DateTime::UNIX_EPOCH, Part::Money(1)];
        let stored = r#"[{"words":"a"},{"named":"b"},{"hunter":7},"doer",{"time":"1970-01-01T00:00:00Z"},{"money":1},{"renown":2},{"power":3}]"#;
        assert_eq!(serde_json::from_str::<Text>(stored).unwrap(), text.and(Part::Renown(2)).and(Part::Power(3)));
    }
}
