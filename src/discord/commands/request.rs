//! An interaction's plain options: declaring them, and reading them.

use twilight_model::{
    application::interaction::{Interaction, InteractionData, application_command::CommandOptionValue},
    user::User,
};
use twilight_util::builder::command::StringBuilder;

use crate::{
    discord::{
        message::{Message, WebApp},
        snowflake,
    },
    domain::{
        economy::money::Coppers,
        error::FieldError,
        types::{
            normalize::shows_nothing,
            text::{LongText, Text},
            value::Bounded,
        },
    },
    service::{Db, Result, discord::member::Sender},
    spreadsheet::cells::{
        money::{self, Coins},
        number::{Commas, Unreadable},
    },
};

pub struct Request<'a> {
    pub sender: Sender,
    pub interaction: &'a Interaction,
    pub user: User,
    pub app: WebApp,
}

pub fn text_option<T: Text>(name: &str, description: &str) -> StringBuilder {
    StringBuilder::new(name, description).max_length(u16::try_from(T::MAX_CHARS).unwrap_or(u16::MAX))
}

pub fn required<T>(name: &str, value: Option<T>) -> Result<T> {
    Ok(value.ok_or_else(|| FieldError::new(name, "is required"))?)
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
}
