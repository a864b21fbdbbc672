//! Options that name a quest, an item or a member: suggesting values for them, and finding what one means.

use twilight_util::builder::command::StringBuilder;

use super::request::{Request, required};
use crate::{
    discord::message::{clipped, label},
    domain::{
        error::FieldError,
        quest::Quest,
        types::{
            ids::{Snowflake, UserId},
            normalize::searchable,
        },
    },
    service::{Db, Error, Result, Window, discord::member::Member, people::hunter},
};

/// How many things are read to suggest from, or to list.
pub const MANY: Window = Window { limit: 200, after: None };

/// Tells a suggestion's value from a name that is a number.
const VALUE_PREFIX: &str = "id:";
const BEFORE_DETAIL: &str = " · ";

/// A suggestion for an option.
pub struct Choice {
    pub id: i64,
    /// What else the choice fixes, such as the price that was shown.
    pub terms: Option<i64>,
    pub name: String,
    pub detail: String,
}

impl Choice {
    pub fn new(id: i64, name: &str, detail: String) -> Self {
        Self { id, terms: None, name: name.to_owned(), detail }
    }

    pub fn of_quest(quest: &Quest, detail: String) -> Self {
        Self::new(quest.id.0, quest.definition.title.as_str(), detail)
    }

    pub fn label(&self) -> String {
        if self.detail.is_empty() {
            return label(&self.name);
        }
        label(&format!("{}{BEFORE_DETAIL}{}", clipped(&self.name, 60), self.detail))
    }

    pub fn value(&self) -> String {
        let terms = self.terms.map(|terms| format!(":{terms}")).unwrap_or_default();
        format!("{VALUE_PREFIX}{}{terms}", self.id)
    }

    /// Only a whole name or label counts, since a near match may be another member, week or price. Editing a command
    /// turns its choice back into the label.
    fn is_called(&self, text: &str) -> bool {
        self.label() == text || searchable(&self.name) == searchable(text)
    }
}

/// The id and terms in a `Choice::value`.
fn parse_value(text: &str) -> Option<(i64, Option<i64>)> {
    let value = text.strip_prefix(VALUE_PREFIX)?;
    let (id, terms) = value.split_once(':').map_or((value, None), |(id, terms)| (id, Some(terms)));
    Some((id.parse().ok()?, terms.map(str::parse).transpose().ok()?))
}

/// It gets what has been typed, and may give more than match it.
pub type Suggest = fn(&mut Db, &Member, &str) -> Result<Vec<Choice>>;

pub fn suggested(name: &str, description: &str) -> StringBuilder {
    StringBuilder::new(name, description).autocomplete(true)
}

pub fn matching(db: &mut Db, member: &Member, suggest: Suggest, typed: &str) -> Result<Vec<Choice>> {
    let typed = String::from_iter(typed.trim().chars().filter(|c| !c.is_control()).take(120));
    let mut choices = suggest(db, member, &typed)?;
    choices.retain(|choice| searchable(&choice.name).contains(&searchable(&typed)));
    Ok(choices)
}

/// Namesakes differ in their ids.
pub fn members(db: &mut Db, member: &Member, typed: &str) -> Result<Vec<Choice>> {
    let found = hunter::members(db, &member.own, typed.to_owned(), MANY)?.items.into_iter();
    let choices = found.map(|(_, it)| {
        let detail = format!("{}, member {}", member.own.rules().power_text(it.power.points()), it.id);
        Choice::new(it.id.0, it.name.as_str(), detail)
    });
    Ok(choices.collect())
}

/// The id and terms of the one suggestion that the text can mean.
fn meant(db: &mut Db, member: &Member, option: &str, text: &str, suggest: Suggest) -> Result<(i64, Option<i64>)> {
    if let Some(value) = parse_value(text) {
        return Ok(value);
    }
    let start = text.split(BEFORE_DETAIL).next().unwrap_or(text).trim_end_matches('…');
    let mut found = matching(db, member, suggest, start)?;
    found.retain(|choice| choice.is_called(text));
    let fault =
        |fault: &str| -> Error { FieldError::new(option, format!("names “{}”, {fault}", label(text))).into() };
    match found.first() {
        Some(first) if found.iter().all(|other| other.id == first.id) => Ok((first.id, first.terms)),
        Some(_) => Err(fault("which could mean more than one")),
        None => Err(fault("which matches nothing here. Give the whole name, or choose a suggestion")),
    }
}

/// The account in `<@123>`.
fn mentioned(text: &str) -> Option<Snowflake> {
    Snowflake::parse(text.strip_prefix("<@")?.trim_start_matches('!').strip_suffix('>')?).ok()
}

/// The hunter whom a mention or a name means: the first of `likely` who fits, or else the only one who does.
pub fn hunter_named(db: &mut Db, member: &Member, option: &str, text: &str, likely: &[Choice]) -> Result<UserId> {
    let text = text.trim();
    let Some(account) = mentioned(text) else {
        let mut known = likely.iter().filter(|choice| choice.is_called(text));
        return match known.next() {
            Some(first) if known.all(|other| other.id == first.id) => Ok(UserId(first.id)),
            _ => Ok(UserId(meant(db, member, option, text, members)?.0)),
        };
    };
    let (player, mut hunters) = member.hunters_of(db, account)?;
    if let Some(known) = likely.iter().find(|choice| hunters.iter().any(|hunter| hunter.id.0 == choice.id)) {
        return Ok(UserId(known.id));
    }
    hunters.retain(|hunter| !hunter.status.retired && !hunter.status.pending);
    if hunters.len() > 1 {
        let names = Vec::from_iter(hunters.iter().map(|hunter| hunter.profile.name.as_str())).join(", ");
        let message = format!("mentions a player with several characters. Name one of them instead: {names}");
        return Err(FieldError::new(option, message).into());
    }
    Ok(hunters.first().map_or(player, |only| only.id))
}

impl Request<'_> {
    /// The id and terms of a suggestion.
    pub fn chosen(
        &self,
        db: &mut Db,
        member: &Member,
        option: &str,
        suggest: Suggest,
    ) -> Result<Option<(i64, Option<i64>)>> {
        self.raw(option).map(|text| meant(db, member, option, text.trim(), suggest)).transpose()
    }

    /// A mention, or one of `members`.
    pub fn hunter(&self, db: &mut Db, member: &Member, option: &str) -> Result<UserId> {
        hunter_named(db, member, option, required(option, self.raw(option))?, &[])
    }
}
