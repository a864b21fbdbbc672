//! The slash commands and buttons. Each reads its options, calls a use case and words the result. Officers' commands
//! act as the member's own hunter, since a character has no permissions.

mod account;
mod approval;
mod award;
mod choice;
mod economy;
mod post;
mod quests;
mod request;
mod review;
mod schedule;
mod sessions;
mod settle;

use serde::Serialize;
use twilight_model::{
    application::{
        command::{CommandOption, CommandOptionChoice, CommandOptionChoiceValue, CommandType},
        interaction::{InteractionContextType, InteractionData, application_command::CommandOptionValue},
    },
    oauth::ApplicationIntegrationType,
};

use self::choice::Suggest;
pub use self::{request::Request, review::form_for};
use super::message::{MAX_CHOICES, Message};
use crate::{
    domain::{error::Code, guild::rulebook::Rules},
    service::{Db, Error, Result, discord::Features},
};

struct Command {
    name: &'static str,
    description: &'static str,
    /// Whether it is registered. If one is sent anyway, its use case decides.
    is_used: fn(&Features) -> bool,
    options: fn(&Rules) -> Vec<CommandOption>,
    /// For each option that has autocomplete.
    suggestions: &'static [(&'static str, Suggest)],
    run: fn(&mut Db, &Request) -> Result<Message>,
}

impl Command {
    const fn new(name: &'static str, description: &'static str, run: fn(&mut Db, &Request) -> Result<Message>) -> Self {
        Self { name, description, is_used: |_| true, options: |_| Vec::new(), suggestions: &[], run }
    }
}

fn all() -> impl Iterator<Item = &'static Command> {
    [
        account::COMMANDS,
        quests::COMMANDS,
        sessions::COMMANDS,
        economy::COMMANDS,
        post::COMMANDS,
        schedule::COMMANDS,
        settle::COMMANDS,
        award::COMMANDS,
        review::COMMANDS,
    ]
    .into_iter()
    .flatten()
}

/// A command as it is registered. Twilight's `Command` would also send a `version`, which is Discord's to set.
#[derive(Serialize)]
pub struct Definition {
    r#type: CommandType,
    name: &'static str,
    description: &'static str,
    options: Vec<CommandOption>,
    contexts: [InteractionContextType; 1],
    integration_types: [ApplicationIntegrationType; 1],
}

pub fn definitions(features: &Features) -> Vec<Definition> {
    let definition = |command: &Command| Definition {
        r#type: CommandType::ChatInput,
        name: command.name,
        description: command.description,
        options: (command.options)(&features.rules),
        contexts: [InteractionContextType::Guild],
        integration_types: [ApplicationIntegrationType::GuildInstall],
    };
    all().filter(|command| (command.is_used)(features)).map(definition).collect()
}

fn out_of_date() -> Error {
    Code::PreconditionFailed.because("That is out of date, so nothing was done.").into()
}

pub fn respond(db: &mut Db, request: &Request) -> Result<Message> {
    request.sender.note_presence(db)?;
    match &request.interaction.data {
        Some(InteractionData::ApplicationCommand(data)) => {
            (all().find(|command| command.name == data.name).ok_or_else(out_of_date)?.run)(db, request)
        }
        // A menu's choice continues its id.
        Some(InteractionData::MessageComponent(data)) => press(
            db,
            request,
            &[&data.custom_id].into_iter().chain(&data.values).cloned().collect::<Vec<_>>().join(":"),
        ),
        Some(InteractionData::ModalSubmit(data)) => press(db, request, &data.custom_id),
        _ => Err(out_of_date()),
    }
}

/// A custom id is an action and then numbers. It grants nothing: the presser's own rights are checked each time.
fn press(db: &mut Db, request: &Request, custom_id: &str) -> Result<Message> {
    let (action, numbers) = custom_id.split_once(':').ok_or_else(out_of_date)?;
    let numbers = numbers.split(':').map(str::parse).collect::<std::result::Result<Vec<i64>, _>>();
    match (action, numbers.map_err(|_| out_of_date())?.as_slice()) {
        ("join", &[quest, posted]) => sessions::join(db, request, (quest.into(), posted), None),
        ("join", &[quest, posted, hunter]) => sessions::join(db, request, (quest.into(), posted), Some(hunter.into())),
        ("leave", &[quest, posted]) => sessions::leave(db, request, (quest.into(), posted)),
        ("approve", &[quest, submitted]) => review::approve(db, request, quest.into(), submitted),
        ("reject", &[quest, submitted]) => review::reject(db, request, quest.into(), submitted),
        ("approve-character", &[hunter, shown]) => review::judge_character(db, request, (hunter.into(), shown), None),
        ("reject-character", &[hunter, shown]) => {
            review::judge_character(db, request, (hunter.into(), shown), Some(&review::note(request)?))
        }
        _ => Err(out_of_date()),
    }
}

pub fn suggest(db: &mut Db, request: &Request) -> Result<Vec<CommandOptionChoice>> {
    let Some(InteractionData::ApplicationCommand(data)) = &request.interaction.data else { return Ok(Vec::new()) };
    let command = all().find(|command| command.name == data.name).ok_or_else(out_of_date)?;
    let focused = data.options.iter().find_map(|option| match &option.value {
        CommandOptionValue::Focused(typed, _) => {
            Some((typed, command.suggestions.iter().find(|(name, _)| *name == option.name)?.1))
        }
        _ => None,
    });
    let (typed, suggest) = focused.ok_or_else(out_of_date)?;
    let member = request.sender.member(db)?;
    let choices = choice::matching(db, &member, suggest, typed)?.into_iter().take(MAX_CHOICES);
    let choices = choices.map(|choice| CommandOptionChoice {
        name: choice.label(),
        name_localizations: None,
        value: CommandOptionChoiceValue::String(choice.value()),
    });
    Ok(choices.collect())
}

#[cfg(test)]
mod tests {
    use twilight_validate::command::{chat_input_name, description, option, options};

    use super::*;
    use crate::domain::{guild::rulebook::Preset, types::value::Word};

    #[test]
    fn every_command_is_valid_under_every_preset_and_suggests_what_it_says() {
        for preset in Preset::ALL {
            let rules = Rules::new(1, preset.rulebook());
            for command in all() {
                let own = (command.options)(&rules);
                chat_input_name(command.name).unwrap();
                description(command.description).unwrap();
                options(&own).unwrap();
                own.iter().try_for_each(option).unwrap();
                let completed = own.iter().filter(|it| it.autocomplete == Some(true)).map(|it| it.name.as_str());
                assert!(completed.eq(command.suggestions.iter().map(|(name, _)| *name)), "{}", command.name);
                assert_eq!(all().filter(|other| other.name == command.name).count(), 1);
            }
        }
    }
}
