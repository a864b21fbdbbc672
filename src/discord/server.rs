//! The Discord servers, channels and roles that a bot can use, and why it cannot use the others.

use serde::{Deserialize, Serialize};
use twilight_model::{
    channel::{Channel, ChannelType},
    guild::{Permissions, Role},
    id::{
        Id,
        marker::{GuildMarker, RoleMarker},
    },
};
use twilight_util::permission_calculator::PermissionCalculator;
use utoipa::ToSchema;

use super::client::{Api, Called};
use crate::domain::{
    discord::{Application, BotSettings},
    error::FieldError,
    types::ids::Snowflake,
};

/// What the bot needs in its channel, as Discord's app calls it.
const IN_CHANNEL: [(Permissions, &str); 4] = [
    (Permissions::VIEW_CHANNEL, "View Channel"),
    (Permissions::SEND_MESSAGES, "Send Messages"),
    (Permissions::EMBED_LINKS, "Embed Links"),
    (Permissions::READ_MESSAGE_HISTORY, "Read Message History"),
];

/// The link that adds the bot to a server.
pub fn install_url(application: Snowflake) -> String {
    let permissions = IN_CHANNEL.iter().fold(Permissions::MANAGE_ROLES, |all, (one, _)| all | *one).bits();
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}&scope=bot%20applications.commands&permissions={permissions}"
    )
}

/// A server, a channel or a role.
#[derive(Serialize, ToSchema)]
#[schema(as = DiscordChoice)]
pub struct Choice {
    id: String,
    name: String,
    /// Why the bot cannot use it, or null.
    problem: Option<String>,
}

/// The bot's servers, and the text channels and roles of one of them.
#[derive(Default, Serialize, ToSchema)]
#[schema(as = DiscordChoices)]
pub struct Choices {
    servers: Vec<Choice>,
    channels: Vec<Choice>,
    roles: Vec<Choice>,
}

impl Choices {
    pub(super) fn read(api: Api, application: &Application, server: Option<Snowflake>) -> Called<Self> {
        #[derive(Deserialize)]
        struct Server {
            id: Id<GuildMarker>,
            name: String,
        }
        #[derive(Deserialize)]
        struct Member {
            roles: Vec<Id<RoleMarker>>,
        }
        let servers: Vec<Server> = api.get("/users/@me/guilds")?;
        let chosen = servers.iter().map(|server| server.id).find(|id| Some(super::snowflake(*id)) == server);
        let servers = servers.into_iter().map(|Server { id, name }| Choice { id: id.to_string(), name, problem: None });
        let mut choices = Self { servers: servers.collect(), ..Self::default() };
        let Some((server, bot)) = chosen.zip(Id::new_checked(application.account.0.cast_unsigned())) else {
            return Ok(choices);
        };
        let mut channels: Vec<Channel> = api.get(&format!("/guilds/{server}/channels"))?;
        let mut roles: Vec<Role> = api.get(&format!("/guilds/{server}/roles"))?;
        let member: Member = api.get(&format!("/guilds/{server}/members/{bot}"))?;

        let is_everyone = |role: &Role| role.id.get() == server.get();
        let everyone =
            roles.iter().find(|role| is_everyone(role)).map_or(Permissions::empty(), |role| role.permissions);
        let own = || roles.iter().filter(|role| member.roles.contains(&role.id));
        let held = Vec::from_iter(own().map(|role| (role.id, role.permissions)));
        let highest = own().max().cloned();
        let calculator = || PermissionCalculator::new(server, bot, everyone, &held);

        channels.retain(|channel| matches!(channel.kind, ChannelType::GuildText | ChannelType::GuildAnnouncement));
        channels.sort_by_key(|channel| (channel.position, channel.id));
        for Channel { id, name, kind, permission_overwrites, .. } in channels {
            let allowed = calculator().in_channel(kind, &permission_overwrites.unwrap_or_default());
            let missing =
                Vec::from_iter(IN_CHANNEL.iter().filter(|(it, _)| !allowed.contains(*it)).map(|(_, name)| *name));
            let problem = (!missing.is_empty()).then(|| format!("the bot lacks {} there", missing.join(", ")));
            choices.channels.push(Choice { id: id.to_string(), name: name.unwrap_or_default(), problem });
        }
        roles.retain(|role| !role.managed && !is_everyone(role));
        roles.sort();
        for role in roles.into_iter().rev() {
            let problem = if !calculator().root().contains(Permissions::MANAGE_ROLES) {
                Some("the bot lacks Manage Roles".into())
            } else {
                highest.as_ref().is_none_or(|highest| role >= *highest).then(|| "it is above the bot's own role".into())
            };
            choices.roles.push(Choice { id: role.id.to_string(), name: role.name, problem });
        }
        Ok(choices)
    }

    /// What is wrong with each of the settings.
    pub(super) fn faults(&self, settings: &BotSettings) -> Vec<FieldError> {
        let fault = |field: &str, among: &[Choice], id: Snowflake, unknown: &str| {
            let message = match among.iter().find(|choice| choice.id == id.to_string()) {
                Some(Choice { name, problem, .. }) => format!("cannot be “{name}”: {}", problem.as_ref()?),
                None => unknown.to_owned(),
            };
            Some(FieldError::new(field, message))
        };
        let unknown = "must be a server that the bot has been added to";
        if let Some(fault) = settings.server.and_then(|id| fault("server_id", &self.servers, id, unknown)) {
            return vec![fault];
        }
        let unknown = "must be a text channel of the chosen server";
        let channel = settings.channel.and_then(|id| fault("channel_id", &self.channels, id, unknown));
        let unknown = "must be an ordinary role of the chosen server";
        let roles = settings.rank_roles.0.iter();
        let roles = roles.filter_map(|(rank, id)| fault(&format!("rank_roles.{rank}"), &self.roles, *id, unknown));
        channel.into_iter().chain(roles).collect()
    }
}
