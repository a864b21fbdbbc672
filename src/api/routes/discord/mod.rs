//! A guild's Discord bot, for its Guild Master.

mod account;

use std::collections::BTreeMap;

use actix_web::{delete, get, patch, post, put};
use serde::Serialize;
use serde_json::Value;
use utoipa::{ToSchema, openapi::ObjectBuilder};

use super::Routes;
use crate::{
    api::{
        http::{ApiResult, Call, Reply, body::Receive},
        input::{Components, Input, Reader, SchemaRef, input, schema},
    },
    discord::server::{Choices, install_url},
    domain::{
        discord::{BotChanges, BotToken, RankRoles},
        types::{ids::Snowflake, value::Change},
    },
    service::{auth::access::GuildMasterInPerson, discord},
};

pub fn routes(config: &mut Routes) {
    config
        .service(get_discord_bot)
        .service(connect_discord_bot)
        .service(update_discord_bot)
        .service(disconnect_discord_bot)
        .service(list_discord_choices)
        .service(check_discord_bot);
    account::routes(config);
}

/// A guild's Discord bot. Discord's ids are strings.
#[derive(Serialize, ToSchema)]
#[schema(as = DiscordBot)]
struct BotBody {
    /// Null if the guild has no bot, as are `name` and `install_url`.
    application_id: Option<String>,
    name: Option<String>,
    /// The link that adds the bot to a Discord server.
    install_url: Option<String>,
    /// Null if the server has no public URL, without which there can be no bot.
    interactions_url: Option<String>,
    /// False after a restore, and once Discord has refused the token. The token itself is never shown.
    has_token: bool,
    server_id: Option<String>,
    channel_id: Option<String>,
    open_to_join: bool,
    /// The id of a role for each rank's key.
    rank_roles: BTreeMap<String, String>,
    /// What has gone wrong in the background, as sentences.
    problems: Vec<String>,
}

async fn current<I: Receive>(call: &Call<GuildMasterInPerson, I>) -> ApiResult {
    let master = call.who.clone();
    let (slug, bot) = call.state.database.run(call.fairness_key, move |db| discord::get(db, &master)).await?;
    let application = bot.as_ref().map(|bot| &bot.application);
    let settings = bot.as_ref().map(|bot| bot.settings.clone()).unwrap_or_default();
    let body = BotBody {
        application_id: application.map(|it| it.id.to_string()),
        name: application.map(|it| it.name.clone()),
        install_url: application.map(|it| install_url(it.id)),
        interactions_url: call.state.discord.interactions_url(slug.as_str()),
        has_token: bot.as_ref().is_some_and(|bot| bot.token.is_some()),
        server_id: settings.server.map(|id| id.to_string()),
        channel_id: settings.channel.map(|id| id.to_string()),
        open_to_join: settings.open_to_join,
        rank_roles: settings.rank_roles.0.into_iter().map(|(rank, role)| (rank, role.to_string())).collect(),
        problems: bot.iter().flat_map(|bot| bot.problems()).collect(),
    };
    Ok(Reply::ok(body)?.into())
}

impl Input for Snowflake {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.text(value, |text| Self::parse(text.trim()))
    }

    fn schema(_: &mut Components) -> SchemaRef {
        schema::string().pattern(Some("^[1-9][0-9]{0,18}$")).into()
    }
}

impl Input for BotToken {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.text(value, Self::parse)
    }

    fn schema(_: &mut Components) -> SchemaRef {
        schema::string().into()
    }
}

impl Input for RankRoles {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let mut roles = BTreeMap::new();
        for (key, role) in reader.object(value)? {
            let entry = reader.at(&key, |reader| {
                let rank = reader.accept(reader.rules.rank_keyed(&key));
                rank.zip(Option::<Snowflake>::read(role, reader).flatten())
            });
            roles.extend(entry.map(|(rank, role)| (rank.key().to_owned(), role)));
        }
        Some(Self(roles))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        ObjectBuilder::new().additional_properties(Some(Option::<Snowflake>::schema(components))).into()
    }
}

/// Read the guild's Discord bot
#[utoipa::path(tag = "discord", security(("guild_master_in_person" = [])), responses((status = 200, body = BotBody)))]
#[get("/guild/discord")]
async fn get_discord_bot(call: Call<GuildMasterInPerson>) -> ApiResult {
    current(&call).await
}

input! {
    struct DiscordToken {
        /// From the application's Bot page in Discord's Developer Portal.
        bot_token: BotToken,
    }
}

/// Connect a Discord bot
///
/// Reads the application's id and key, sets its interactions URL and registers the commands. A new token of the same bot
/// keeps the settings.
#[utoipa::path(
    tag = "discord", security(("guild_master_in_person" = [])),
    request_body(content = DiscordToken, example = json!({"bot_token": "paste-the-token-here"})),
    responses((status = 200, body = BotBody), (status = 409, description = "no_public_url discord_in_use discord_refused discord_not_connected")),
)]
#[put("/guild/discord")]
async fn connect_discord_bot(call: Call<GuildMasterInPerson, DiscordToken>) -> ApiResult {
    call.state.discord.connect(&call.who, call.input.bot_token.clone()).await?;
    current(&call).await
}

input! {
    /// Fields left out stay; null clears one.
    impl BotChanges as "DiscordBotChanges" {
        /// Only interactions from this server count. A change clears the channel and the roles.
        server_id: Change<Option<Snowflake>>,
        /// Where sessions are posted, and their players mentioned.
        channel_id: Change<Option<Snowflake>>,
        /// Whether anyone in the server may `/join`.
        open_to_join: Change<bool>,
        /// The id of a role for each rank's key. It is replaced whole.
        rank_roles: Change<RankRoles>,
    }
}

/// Choose where the Discord bot works
///
/// A server, channel or role that the bot cannot use is refused.
#[utoipa::path(
    tag = "discord", security(("guild_master_in_person" = [])),
    request_body(content = BotChanges, example = json!({"open_to_join": true})),
    responses((status = 200, body = BotBody), (status = 409, description = "discord_not_connected discord_refused")),
)]
#[patch("/guild/discord")]
async fn update_discord_bot(call: Call<GuildMasterInPerson, BotChanges>) -> ApiResult {
    call.state.discord.update(&call.who, call.input.clone()).await?;
    current(&call).await
}

/// Disconnect the Discord bot
///
/// Deletes its token, settings and commands. Its messages and the roles that it gave stay in Discord.
#[utoipa::path(tag = "discord", security(("guild_master_in_person" = [])), responses((status = 204)))]
#[delete("/guild/discord")]
async fn disconnect_discord_bot(call: Call<GuildMasterInPerson>) -> ApiResult {
    Ok(Reply::no_content(call.state.discord.disconnect(&call.who).await?).into())
}

input! {
    struct ChoicesQuery {
        /// Whose channels and roles. Left out, the chosen server's.
        server_id: Option<Snowflake>,
    }
}

/// List the bot's servers, channels and roles
#[utoipa::path(
    tag = "discord", security(("guild_master_in_person" = [])), params(ChoicesQuery),
    responses((status = 200, body = Choices), (status = 409, description = "discord_not_connected discord_refused")),
)]
#[get("/guild/discord/choices")]
async fn list_discord_choices(call: Call<GuildMasterInPerson, ChoicesQuery>) -> ApiResult {
    Ok(Reply::ok(call.state.discord.choices(&call.who, call.input.server_id).await?)?.into())
}

#[derive(Serialize, ToSchema)]
struct DiscordCheck {
    /// As sentences. Empty if all is well.
    problems: Vec<String>,
}

/// Check the Discord bot
///
/// Asks Discord about the token, the interactions URL, the commands, the server, the channel and the roles. Work that
/// Discord had refused is tried once more.
#[utoipa::path(
    tag = "discord", security(("guild_master_in_person" = [])),
    responses((status = 200, body = DiscordCheck), (status = 409, description = "discord_not_connected")),
)]
#[post("/guild/discord/check")]
async fn check_discord_bot(call: Call<GuildMasterInPerson>) -> ApiResult {
    Ok(Reply::ok(DiscordCheck { problems: call.state.discord.check(&call.who).await? })?.into())
}
