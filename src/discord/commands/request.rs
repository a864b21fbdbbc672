//! An interaction's options: declaring them, suggesting values for them, and reading them.

use twilight_model::{
    application::interaction::{Interaction, InteractionData, application_command::CommandOptionValue},
    user::User,
};
use twilight_util::builder::command::StringBuilder;

use crate::{
    discord::{
        message::{Message, WebApp, clipped},
        snowflake,
    },
    domain::{
        economy::money::Coppers,
        error::FieldError,
        quest::Quest,
        types::{
            ids::{Snowflake, UserId},
            normalize::{searchable, shows_nothing},
            text::{LongText, Text},
            value::Bounded,
        },
    },
    service::{
        Db, Result, Window,
        discord::member::{Member, Sender},
        people::hunter,
    },
    spreadsheet::cells::{
        money::{self, Coins},
        number::{Commas, Unreadable},
    },
};

/// How many things are read to suggest from, or to list.
pub const MANY: Window = Window { limit: 200, after: None };

pub struct Request<'a> {
    pub sender: Sender,
    pub interaction: &'a Interaction,
    pub user: User,
    pub app: WebApp,
}

/// A suggestion for an option.
pub struct Choice {
    pub id: i64,
    /// What else the choice fixes, such as the price that was shown.
    pub terms: Option<i64>,
    pub name: String,
    pub detail: String,
}

impl Choice {
    pub fn of_quest(quest: &Quest, detail: String) -> Self {
        Self { id: quest.id.0, terms: None, name: quest.definition.title.to_string(), detail }
    }

    pub fn label(&self) -> String {
        if self.detail.is_empty() {
            self.name.clone()
        } else {
            format!("{} · {}", clipped(&self.name, 60), self.detail)
        }
    }

    pub fn value(&self) -> String {
        self.terms.map_or_else(|| self.id.to_string(), |terms| format!("{}:{terms}", self.id))
    }
}

/// It gets what has been typed, and may give more than match it.
pub type Suggest = fn(&mut Db, &Member, &str) -> Result<Vec<Choice>>;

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
        Choice { id: it.id.0, terms: None, name: it.name.into(), detail }
    });
    Ok(choices.collect())
}

pub fn text_option<T: Text>(name: &str, description: &str) -> StringBuilder {
    StringBuilder::new(name, description).max_length(u16::try_from(T::MAX_CHARS).unwrap_or(u16::MAX))
}

pub fn suggested(name: &str, description: &str) -> StringBuilder {
    StringBuilder::new(name, description).autocomplete(true)
}

pub fn required<T>(name: &str, value: Option<T>) -> Result<T> {
    Ok(value.ok_or_else(|| FieldError::new(name, "is required"))?)
}

/// The account in `<@123>`.
pub fn mentioned(text: &str) -> Option<Snowflake> {
    Snowflake::parse(text.trim().strip_prefix("<@")?.trim_start_matches('!').strip_suffix('>')?).ok()
}

pub fn filled(name: &str, text: Option<LongText>) -> Result<LongText> {
    Ok(text.filter(|text| !shows_nothing(text.as_str())).ok_or_else(|| FieldError::new(name, "must not be empty"))?)
}

impl Request<'_> {
    /// Runs a change, with the interaction's id as its idempotency key.
    pub fn once(&self, db: &mut Db, work: impl FnMut(&mut Db) -> Result<Message>) -> Result<Message> {
        let done = self.sender.once(db, snowflake(self.interaction.id), work)?;
        Ok(done.unwrap_or_else(|| Message::text("That is done.")))
    }

    fn option(&self, name: &str) -> Option<&CommandOptionValue> {
        let Some(InteractionData::ApplicationCommand(data)) = &self.interaction.data else { return None };
        data.options.iter().find(|option| option.name == name).map(|option| &option.value)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        if let CommandOptionValue::Boolean(flag) = self.option(name)? { Some(*flag) } else { None }
    }

    pub fn number<const MIN: i64, const MAX: i64>(&self, name: &str) -> Result<Option<Bounded<MIN, MAX>>> {
        let Some(CommandOptionValue::Integer(number)) = self.option(name) else { return Ok(None) };
        Ok(Some(Bounded::new(*number).map_err(|message| FieldError::new(name, message))?))
    }

    pub fn raw(&self, name: &str) -> Option<&str> {
        if let CommandOptionValue::String(text) = self.option(name)? { Some(text) } else { None }
    }

    pub fn parsed<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        Ok(self.raw(name).map(parse).transpose().map_err(|message| FieldError::new(name, message))?)
    }

    pub fn text<T: Text>(&self, name: &str) -> Result<Option<T>> {
        self.parsed(name, T::parse)
    }

    /// A bare number is an amount only where there is one coin.
    pub fn money<const MIN: i64, const MAX: i64>(&self, name: &str) -> Result<Option<Bounded<MIN, MAX>>> {
        let rules = &self.sender.rules;
        self.parsed(name, |text| {
            let only_coin = (rules.currency.len() == 1).then_some(1);
            let coppers = money::coppers(text, only_coin, Commas::GroupThousands, &Coins::of(rules));
            let coppers = coppers.map_err(|cause| match cause {
                Unreadable::NoUnit => format!("{cause}: write it like {}", rules.example_amount()),
                _ => money::advice(cause, rules),
            })?;
            Bounded::new(coppers)
                .map_err(|_| format!("must be from {} to {}", rules.money(Coppers(MIN)), rules.money(Coppers(MAX))))
        })
    }

    /// The id and terms of a suggestion. A name that was typed instead counts if it can mean only one thing.
    pub fn chosen(
        &self,
        db: &mut Db,
        member: &Member,
        name: &str,
        suggest: Suggest,
    ) -> Result<Option<(i64, Option<i64>)>> {
        let Some(text) = self.raw(name).map(str::trim) else { return Ok(None) };
        let (id, terms) = text.split_once(':').map_or((text, None), |(id, terms)| (id, Some(terms)));
        if let (Ok(id), Ok(terms)) = (id.parse(), terms.map(str::parse).transpose()) {
            return Ok(Some((id, terms)));
        }
        // Editing a command turns its choice back into the label.
        let typed = text.split(" · ").next().unwrap_or(text);
        let mut found = matching(db, member, suggest, typed)?;
        let closer: [&dyn Fn(&Choice) -> bool; 2] =
            [&|choice| choice.label() == text, &|choice| searchable(&choice.name) == searchable(typed)];
        if let Some(is_meant) = closer.into_iter().find(|is_meant| found.iter().any(is_meant)) {
            found.retain(is_meant);
        }
        match found.first() {
            Some(first) if found.iter().all(|other| other.id == first.id) => Ok(Some((first.id, first.terms))),
            Some(_) => Err(FieldError::new(name, "could mean more than one. Choose from the list").into()),
            None => Err(FieldError::new(name, "matches nothing in the list").into()),
        }
    }

    /// A mention, or one of `members`.
    pub fn hunter(&self, db: &mut Db, member: &Member, name: &str) -> Result<UserId> {
        match self.raw(name).and_then(mentioned) {
            Some(account) => member.hunter_of(db, account),
            None => Ok(UserId(required(name, self.chosen(db, member, name, members)?)?.0)),
        }
    }
}
