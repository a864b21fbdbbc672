//! What the Guild Master does in Settings: connecting a bot, choosing where it works, checking it and disconnecting it.

use serde::Deserialize;
use serde_json::json;
use twilight_model::id::{Id, marker::GenericMarker};
use ureq::http::Method;

use super::{
    Discord,
    client::{Api, Called},
    jobs,
    server::Choices,
    snowflake,
};
use crate::{
    domain::{
        discord::{Application, Bot, BotChanges, BotSettings, BotToken, Failure, TOKEN_REFUSED, not_connected},
        error::{Code, FieldError, Refusal},
        types::{ids::Snowflake, text::Slug},
    },
    service::{
        Db, Error, Result,
        auth::access::GuildMasterInPerson,
        discord::{self, Features},
    },
};

const APPLICATION: &str = "/applications/@me";

#[derive(Deserialize)]
struct ApplicationBody {
    id: Id<GenericMarker>,
    name: String,
    verify_key: String,
    bot: Option<BotUser>,
    interactions_endpoint_url: Option<String>,
}

#[derive(Deserialize)]
struct BotUser {
    id: Id<GenericMarker>,
}

/// With the address to which it sends interactions.
fn read_application(api: Api) -> Called<(Application, Option<String>)> {
    let ApplicationBody { id, name, verify_key, bot, interactions_endpoint_url } = api.get(APPLICATION)?;
    let account = snowflake(bot.map_or(id, |bot| bot.id));
    let application = Application { id: snowflake(id), account, name, public_key: verify_key };
    Ok((application, interactions_endpoint_url.filter(|url| !url.is_empty())))
}

/// Discord tries the address before it answers.
fn set_interactions_url(api: Api, url: &str) -> Called<()> {
    api.tell(Method::PATCH, APPLICATION, &json!({"interactions_endpoint_url": url})).map_err(|failure| match failure {
        Failure::Refused { status: 400, code, .. } => {
            let message = format!("it could not reach {url}, which must be public and have a valid certificate");
            Failure::Refused { status: 400, code, message }
        }
        other => other,
    })
}

fn no_public_url() -> Refusal {
    Code::NoPublicUrl.because(
        "Discord must be able to reach this server. Its operator has to start it with --domain or --public-url.",
    )
}

fn error_of(failure: Failure) -> Error {
    match failure {
        Failure::TokenRefused => Code::DiscordNotConnected.because(TOKEN_REFUSED).into(),
        Failure::RateLimited(wait) => {
            Error::Throttled { what: "calls to Discord", seconds: wait.as_secs().cast_signed() + 1 }
        }
        Failure::Refused { message, .. } => Code::DiscordRefused.because(format!("Discord refused: {message}.")).into(),
        Failure::Unavailable(cause) => Code::Unavailable.because(format!("Discord cannot be reached: {cause}.")).into(),
    }
}

impl Discord {
    async fn as_master<T: Send + 'static>(
        &self,
        master: &GuildMasterInPerson,
        work: impl FnOnce(&mut Db, &GuildMasterInPerson) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let master = master.clone();
        self.database.run(master.fairness_key(), move |db| work(db, &master)).await
    }

    async fn bot_of(&self, master: &GuildMasterInPerson) -> Result<(Slug, Bot)> {
        let (slug, bot) = self.as_master(master, discord::get).await?;
        Ok((slug, bot.ok_or_else(not_connected)?))
    }

    async fn features_of(&self, master: &GuildMasterInPerson) -> Result<Features> {
        self.as_master(master, |db, master| discord::features(db, master.guild)).await
    }

    /// A stored token that Discord refuses is dropped, which stops every further call with it.
    async fn call_as<T: Send + 'static>(
        &self,
        master: &GuildMasterInPerson,
        token: &BotToken,
        calls: impl FnOnce(Api) -> Called<T> + Send + 'static,
    ) -> Result<T> {
        self.as_master(master, discord::count_call).await?;
        let (used, refused) = (token.clone(), token.clone());
        let result = self.call(move |client| calls(client.as_bot(&used))).await?;
        if matches!(result, Err(Failure::TokenRefused)) {
            self.as_master(master, move |db, master| discord::note(db, master, &refused, Bot::drop_token)).await?;
        }
        result.map_err(error_of)
    }

    /// A new bot is kept only if all of it works.
    pub async fn connect(&self, master: &GuildMasterInPerson, token: BotToken) -> Result<()> {
        let (slug, earlier) = self.as_master(master, discord::get).await?;
        let url = self.interactions_url(slug.as_str()).ok_or_else(no_public_url)?;
        let (application, _) = self.call_as(master, &token, read_application).await.map_err(|error| match error {
            Error::Refused(Refusal { code: Code::DiscordNotConnected, .. }) => FieldError::new(
                "bot_token",
                "is not one that Discord knows. Reset it on the Bot page, and copy it whole",
            )
            .into(),
            other => other,
        })?;
        // First, since Discord sends a signed request to the address before it accepts it.
        let (id, stored) = (application.id, token.clone());
        self.as_master(master, move |db, master| discord::connect(db, master, &application, &stored)).await?;
        let finish = async {
            let features = self.features_of(master).await?;
            let register =
                move |api: Api| set_interactions_url(api, &url).and_then(|()| jobs::register(api, id, &features, None));
            let hash = self.call_as(master, &token, register).await?;
            self.resume(master, &token, hash).await
        };
        let finished = finish.await;
        if finished.is_err() && earlier.is_none() {
            self.as_master(master, discord::disconnect).await?;
        }
        finished
    }

    /// After the commands with this hash have been registered.
    async fn resume(&self, master: &GuildMasterInPerson, token: &BotToken, hash: String) -> Result<()> {
        let token = token.clone();
        let change = move |bot: &mut Bot| {
            bot.progress.commands_hash = Some(hash.clone());
            bot.progress.resume();
        };
        self.as_master(master, move |db, master| discord::note(db, master, &token, change)).await?;
        self.wake_at_once();
        Ok(())
    }

    /// Without a server, those of the one that is chosen.
    pub async fn choices(&self, master: &GuildMasterInPerson, server: Option<Snowflake>) -> Result<Choices> {
        let (_, bot) = self.bot_of(master).await?;
        self.choices_of(master, &bot, server.or(bot.settings.server)).await
    }

    async fn choices_of(&self, master: &GuildMasterInPerson, bot: &Bot, server: Option<Snowflake>) -> Result<Choices> {
        let application = bot.application.clone();
        self.call_as(master, bot.require_token()?, move |api| Choices::read(api, &application, server)).await
    }

    /// Asks Discord only about what is new, so that anything can be turned off while it is down.
    pub async fn update(&self, master: &GuildMasterInPerson, changes: BotChanges) -> Result<()> {
        let (_, bot) = self.bot_of(master).await?;
        let (old, new) = (&bot.settings, bot.settings.changed(&changes));
        let mut added = BotSettings { channel: new.channel.filter(|_| new.channel != old.channel), ..new.clone() };
        added.rank_roles.0.retain(|rank, role| old.rank_roles.0.get(rank) != Some(role));
        if added.channel.is_some()
            || !added.rank_roles.0.is_empty()
            || (new.server.is_some() && new.server != old.server)
        {
            let faults = self.choices_of(master, &bot, new.server).await?.faults(&added);
            if !faults.is_empty() {
                return Err(Error::Invalid(faults));
            }
        }
        self.as_master(master, move |db, master| discord::update(db, master, &changes, &new)).await
    }

    /// Names whatever is wrong, and tries again what Discord has refused.
    pub async fn check(&self, master: &GuildMasterInPerson) -> Result<Vec<String>> {
        let (slug, bot) = self.bot_of(master).await?;
        match self.problems(master, slug, bot).await {
            Err(Error::Refused(refusal)) => Ok(vec![refusal.detail]),
            problems => problems,
        }
    }

    async fn problems(&self, master: &GuildMasterInPerson, slug: Slug, bot: Bot) -> Result<Vec<String>> {
        let token = bot.require_token()?;
        let url = self.interactions_url(slug.as_str()).ok_or_else(no_public_url)?;
        let features = self.features_of(master).await?;
        let Bot { application, settings, progress, .. } = bot.clone();
        let inspect = move |api: Api| {
            match read_application(api)?.1 {
                Some(other) if other != url => {
                    return Ok(Err(format!(
                        "Discord sends the bot's interactions to {other}. Enter the token again, or set the application's \
                    Interactions Endpoint URL to {url}"
                    )));
                }
                // Setting it makes Discord try it.
                _ => set_interactions_url(api, &url)?,
            }
            let registered: Vec<serde::de::IgnoredAny> =
                api.get(&format!("/applications/{}/commands", application.id))?;
            let is_whole = registered.len() == super::commands::definitions(&features).len();
            let hash =
                jobs::register(api, application.id, &features, progress.commands_hash.as_deref().filter(|_| is_whole))?;
            Ok(Ok((hash, Choices::read(api, &application, settings.server)?.faults(&settings))))
        };
        let (hash, faults) = match self.call_as(master, token, inspect).await? {
            Ok(found) => found,
            Err(problem) => return Ok(vec![problem]),
        };
        self.resume(master, token, hash).await?;
        let unchosen = match (bot.settings.server, bot.settings.channel) {
            (None, _) => Some("No server is chosen, so the bot answers nobody.".to_owned()),
            (_, None) => Some("No channel is chosen, so sessions are not posted.".to_owned()),
            _ => None,
        };
        let sentence = |FieldError { field, message, .. }| {
            let subject = match field.strip_prefix("rank_roles.").map(|key| master.rules().rank_keyed(key)) {
                Some(Ok(rank)) => format!("The role of {}", rank.title()),
                Some(Err(_)) => "The role of a former rank".to_owned(),
                None => format!("The {}", field.trim_end_matches("_id")),
            };
            format!("{subject} {message}.")
        };
        Ok(faults.into_iter().map(sentence).chain(unchosen).collect())
    }

    /// Also takes the commands away, if Discord answers and the bot is still this guild's.
    pub async fn disconnect(&self, master: &GuildMasterInPerson) -> Result<()> {
        let (slug, bot) = self.as_master(master, discord::get).await?;
        self.as_master(master, discord::disconnect).await?;
        let Some((token, url)) = bot.and_then(|bot| bot.token).zip(self.interactions_url(slug.as_str())) else {
            return Ok(());
        };
        let clear = move |api: Api| match read_application(api)? {
            (Application { id, .. }, Some(used)) if used == url => {
                api.tell(Method::PUT, &format!("/applications/{id}/commands"), &json!([]))
            }
            _ => Ok(()),
        };
        let _not_cleared = self.call_as(master, &token, clear).await;
        Ok(())
    }
}
