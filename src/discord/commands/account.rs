//! `/join`, `/link`, `/login`, `/profile`, `/character` and `/notify`.

use twilight_util::builder::command::{BooleanBuilder, StringBuilder};

use super::{
    Command, Request,
    choice::{Choice, suggested},
    request::{required, text_option},
};
use crate::{
    discord::message::{Message, bold, escaped, money},
    domain::{
        error::{Code, FieldError},
        people::{character::FieldChanges, hunter::Hunter},
        types::text::{Name, Text, Username},
    },
    service::{
        Db, Error, Result,
        auth::access::{Player, SelfOr, need::Read},
        discord::{account::CODE_MINUTES, member::Member},
        people::{character, hunter::GetHunter},
        use_case::run_alone,
    },
};

pub const COMMANDS: &[Command] = &[
    Command {
        options: |_| {
            vec![text_option::<Name>("name", "What the guild will call you. Left out, your name here").build()]
        },
        ..Command::new("join", "Join the guild as a newcomer", join)
    },
    Command::new("link", "Tie the account that you have in the guild to this Discord account", link),
    Command::new("login", "Get a one-time link into the web app", login),
    Command::new("profile", "See your rank and your purse", profile),
    Command {
        is_used: |features| features.has_characters || features.rules.characters.is_some(),
        options: |rules| {
            let new = rules.characters.is_some().then(|| text_option::<Name>("new", "The name of a character to make"));
            [suggested("play", "Whom your commands act as from now on")]
                .into_iter()
                .chain(new)
                .map(StringBuilder::build)
                .collect()
        },
        suggestions: &[("play", characters)],
        ..Command::new("character", "See your characters, make one, or choose whom you play", character)
    },
    Command {
        options: |_| vec![BooleanBuilder::new("direct_messages", "Whether you want them").required(true).build()],
        ..Command::new("notify", "Get your notifications by direct message, or stop them", notify)
    },
];

pub fn own_data(player: &Player) -> Result<SelfOr<Read>> {
    player.self_or(player.hunter()).ok_or_else(|| Error::internal("a hunter may read their own data"))
}

pub fn hunter_of(db: &mut Db, player: &Player) -> Result<Hunter> {
    run_alone(db, &GetHunter::Allowed(own_data(player)?))
}

/// Such as "Tier 1, level 3".
pub fn rank_and_power(Hunter { profile, .. }: &Hunter) -> String {
    format!("{}, {}", profile.power.rank().title(), profile.power.rules().power_text(profile.power.points()))
}

fn join(db: &mut Db, request: &Request) -> Result<Message> {
    let user = &request.user;
    let chosen = request.text::<Name>("name")?;
    let nickname = request.interaction.member.as_ref().and_then(|member| member.nick.as_ref());
    let known =
        || nickname.into_iter().chain(&user.global_name).chain([&user.name]).find_map(|it| Name::parse(it).ok());
    let name = required("name", chosen.clone().or_else(known))?;
    let username = Username::parse(&user.name.replace(char::is_whitespace, "_"));
    let username = username.map_err(|message| FieldError::new("Your Discord username", message))?;
    request.once(db, |db| {
        let hunter = request.sender.join(db, &username, &name, chosen.is_some())?;
        let first = if request.sender.rules.characters.is_some() { "/sessions" } else { "/quests" };
        Ok(Message::text(format!(
            "Welcome, {}! You start at {}. Try {first}, or /login for the web app.",
            bold(name.as_str()),
            escaped(&rank_and_power(&hunter))
        )))
    })
}

/// In angle brackets, so that Discord fetches no preview.
fn secret_link(request: &Request, path: &str) -> Result<String> {
    let no_address = || Code::NoPublicUrl.because("This server does not know its own address. Tell its operator.");
    Ok(format!("<{}>", request.app.page(path).ok_or_else(no_address)?))
}

fn link(db: &mut Db, request: &Request) -> Result<Message> {
    let username = &request.user.name;
    request.once(db, |db| {
        let link = secret_link(request, &format!("link/{}", request.sender.link_code(db, username)?))?;
        Ok(Message::text(format!(
            "Open this within {CODE_MINUTES} minutes, sign in, and enter your Discord username, {}:\n{link}\n\
            If you have no password yet, first ask an officer for your personal link.",
            bold(username)
        )))
    })
}

fn login(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    request.once(db, |db| {
        let link = secret_link(request, &format!("login/{}", request.sender.login_code(db, &member)?))?;
        Ok(Message::text(format!(
            "This signs you in once, within {CODE_MINUTES} minutes. Whoever has it can play as you, so give it to nobody.\n{link}"
        )))
    })
}

fn profile(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let hunter = hunter_of(db, &member.playing)?;
    let rules = &request.sender.rules;
    let next = rules.renown_at(hunter.profile.power.points() + 1).map(|next| format!(" of {next}"));
    let renown =
        format!("{}: {}{}", escaped(&rules.words.renown), hunter.profile.renown, next.clone().unwrap_or_default());
    let lines = [
        Some(bold(hunter.profile.name.as_str())),
        Some(escaped(&rank_and_power(&hunter))),
        (next.is_some() || hunter.profile.renown > 0).then_some(renown),
        Some(format!("Purse: {}", money(rules, hunter.money))),
        hunter.party.as_ref().map(|party| format!("Party: {}", escaped(party.name.as_str()))),
        hunter.status.retired.then(|| "Retired".to_owned()),
        hunter.status.pending.then(|| "Waits for an officer's approval".to_owned()),
        (!member.wants_direct_messages).then(|| "To get your notifications here, use /notify.".to_owned()),
    ];
    Ok(Message::lines(lines.into_iter().flatten()))
}

fn characters(db: &mut Db, member: &Member, _: &str) -> Result<Vec<Choice>> {
    let choice = |it: Hunter| Choice::new(it.id.0, it.profile.name.as_str(), rank_and_power(&it));
    Ok(member.hunters(db)?.into_iter().filter(|it| !it.status.retired).map(choice).collect())
}

fn character(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    if let Some(name) = request.text::<Name>("new")? {
        return request.once(db, |db| {
            let made = character::create(db, &member.own, &name, &FieldChanges::default())?;
            let next = if made.status.pending { "waits for an officer's approval" } else { "is ready to play" };
            Ok(Message::text(format!("{} {next}.", bold(name.as_str()))))
        });
    }
    if let Some((id, _)) = request.chosen(db, &member, "play", characters)? {
        return request.once(db, |db| {
            let player = member.choose(db, id.into())?;
            Ok(Message::text(format!("You now play {}.", bold(hunter_of(db, &player)?.profile.name.as_str()))))
        });
    }
    let line = |hunter: Hunter| {
        let note = match hunter.status {
            status if status.retired => " (retired)",
            status if status.pending => " (waits for approval)",
            _ if hunter.id == member.playing.hunter() => " (playing)",
            _ => "",
        };
        format!("{}: {}{note}", bold(hunter.profile.name.as_str()), escaped(&rank_and_power(&hunter)))
    };
    Ok(Message::lines(member.hunters(db)?.into_iter().map(line)))
}

fn notify(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let is_on = required("direct_messages", request.flag("direct_messages"))?;
    request.once(db, |db| {
        member.set_direct_messages(db, is_on)?;
        Ok(Message::text(match is_on {
            true => "Your notifications now come by direct message. Allow those from this server, or they stop.",
            false => "You get no more direct messages. Your sessions still mention you in the channel.",
        }))
    })
}
