//! Verifies an interaction, and answers it in time.

use std::{sync::Arc, time::Duration};

use actix_web::rt::spawn;
use chrono::Utc;
use ed25519_dalek::{Signature, VerifyingKey};
use serde::Deserialize;
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};
use twilight_model::{
    application::interaction::{Interaction, InteractionType},
    channel::message::MessageFlags,
    http::interaction::{InteractionResponse, InteractionResponseData, InteractionResponseType},
};
use ureq::http::Method;

use super::{
    Discord,
    commands::{self, Request},
    message::{Message, escaped},
    snowflake,
};
use crate::{
    domain::{
        discord::Failure,
        error::Code,
        types::ids::{GuildId, UserId},
    },
    runtime::database::Access,
    service::{
        Db, Error, Result,
        auth::access::unauthorized,
        discord::member::{self, Sender},
        fairness::{FairnessKey, Group, Member},
    },
};

/// Either way from our clock.
const OLDEST_SIGNATURE_SECONDS: u64 = 300;
/// Discord allows three seconds, the network included.
const DEFER_AFTER: Duration = Duration::from_secs(2);
/// Discord must have the deferral before it gets the reply.
const AFTER_DEFERRING: Duration = Duration::from_millis(500);
/// How long an interaction is tried again while the database is busy or away.
const KEEP_TRYING: Duration = Duration::from_secs(30);
const BETWEEN_TRIES: Duration = Duration::from_millis(500);

pub struct SignedRequest<'a> {
    pub slug: &'a str,
    pub signature: &'a str,
    pub timestamp: &'a str,
    pub body: &'a [u8],
    pub received_at: Instant,
    /// For looking up a key, while the sender is unknown.
    pub fairness_key: FairnessKey,
}

impl SignedRequest<'_> {
    /// `None` if it is malformed or stale.
    fn fresh_signature(&self) -> Option<Signature> {
        let age = self.timestamp.parse::<i64>().ok()?.abs_diff(Utc::now().timestamp());
        Signature::from_slice(&hex::decode(self.signature).ok()?).ok().filter(|_| age <= OLDEST_SIGNATURE_SECONDS)
    }

    fn is_signed_by(&self, signature: &Signature, public_key: &str) -> bool {
        let key = hex::decode(public_key).ok().and_then(|bytes| VerifyingKey::try_from(bytes.as_slice()).ok());
        key.is_some_and(|key| key.verify_strict(&[self.timestamp.as_bytes(), self.body].concat(), signature).is_ok())
    }
}

/// A verified interaction.
struct Verified {
    guild: GuildId,
    public_key: String,
    slug: String,
    interaction: Interaction,
}

fn response(kind: InteractionResponseType, data: InteractionResponseData) -> InteractionResponse {
    InteractionResponse { kind, data: Some(data) }
}

impl Discord {
    pub async fn answer(self: Arc<Self>, request: SignedRequest<'_>) -> Result<InteractionResponse> {
        #[derive(Deserialize)]
        struct Kind {
            r#type: u8,
        }
        let (guild, public_key) = self.verify(&request).await?;
        let malformed = |error| Code::MalformedJson.because(format!("The body is not an interaction: {error}."));
        if serde_json::from_slice::<Kind>(request.body).map_err(malformed)?.r#type == InteractionType::Ping as u8 {
            return Ok(InteractionResponse { kind: InteractionResponseType::Pong, data: None });
        }
        let interaction: Interaction = serde_json::from_slice(request.body).map_err(malformed)?;
        if let Some(form) = commands::form_for(&interaction) {
            return Ok(response(InteractionResponseType::Modal, form));
        }
        let verified = Arc::new(Verified { guild, public_key, slug: request.slug.to_owned(), interaction });
        let deadline = request.received_at + DEFER_AFTER;
        if verified.interaction.kind == InteractionType::ApplicationCommandAutocomplete {
            // Suggestions cannot be deferred, and have no place for a refusal.
            let found = timeout_at(deadline, self.run_as_sender(verified, Access::Request, commands::suggest)).await;
            let choices = Some(found.ok().and_then(Result::ok).unwrap_or_default());
            let data = InteractionResponseData { choices, ..InteractionResponseData::default() };
            return Ok(response(InteractionResponseType::ApplicationCommandAutocompleteResult, data));
        }
        self.reply_or_defer(verified, deadline).await
    }

    /// The guild, and the key that fits.
    async fn verify(&self, request: &SignedRequest<'_>) -> Result<(GuildId, String)> {
        let invalid = || unauthorized("The signature is wrong or stale.");
        let signature = request.fresh_signature().ok_or_else(invalid)?;
        let fits = |(_, key): &(GuildId, String)| request.is_signed_by(&signature, key);
        let cached = self.public_keys.read().get(request.slug).cloned();
        if let Some(known) = cached.clone().filter(fits) {
            return Ok(known);
        }
        // The bot may have been connected a moment ago, at another server.
        let slug = request.slug.to_owned();
        let lookup = self.database.run(request.fairness_key, move |db| member::public_key(db, &slug));
        let stored = match cached {
            Some(_) => timeout(DEFER_AFTER, lookup).await.ok().and_then(Result::ok).flatten(),
            None => lookup.await?,
        };
        let stored = stored.filter(fits).ok_or_else(invalid)?;
        self.wake_at_once();
        Ok(stored)
    }

    /// Every reply is private, so that is known before the work is.
    async fn reply_or_defer(
        self: Arc<Self>,
        verified: Arc<Verified>,
        deadline: Instant,
    ) -> Result<InteractionResponse> {
        let (discord, interaction) = (self.clone(), verified.clone());
        let mut reply = spawn(async move { discord.reply(interaction).await });
        if let Ok(message) = timeout_at(deadline, &mut reply).await {
            let data = message.map_err(Error::internal)?.into_private_reply();
            return Ok(response(InteractionResponseType::ChannelMessageWithSource, data));
        }
        spawn(async move {
            sleep_until(deadline + AFTER_DEFERRING).await;
            if let Ok(message) = reply.await {
                self.send_deferred(&verified.interaction, message).await;
            }
        });
        let private = InteractionResponseData { flags: Some(MessageFlags::EPHEMERAL), ..Default::default() };
        Ok(response(InteractionResponseType::DeferredChannelMessageWithSource, private))
    }

    /// Trying again is safe, since an interaction takes effect once.
    async fn reply(&self, verified: Arc<Verified>) -> Message {
        let began = Instant::now();
        loop {
            match self.run_as_sender(verified.clone(), Access::LongRequest, commands::respond).await {
                Ok(message) => {
                    self.wake();
                    return message;
                }
                Err(Error::Busy | Error::Contended(_) | Error::MustReauthorize | Error::Unavailable(_))
                    if began.elapsed() < KEEP_TRYING =>
                {
                    sleep(BETWEEN_TRIES).await;
                }
                Err(error) => {
                    if let Error::Internal(cause) = &error {
                        tracing::error!(?cause, "an interaction failed");
                    }
                    return Message::text(escaped(&(self.detail_of)(error)));
                }
            }
        }
    }

    async fn run_as_sender<T: Send + 'static>(
        &self,
        verified: Arc<Verified>,
        access: fn(FairnessKey) -> Access,
        work: fn(&mut Db, &Request) -> Result<T>,
    ) -> Result<T> {
        let user = verified.interaction.author().cloned();
        let user = user.ok_or_else(|| Code::MalformedJson.because("The interaction names no user."))?;
        let account = snowflake(user.id);
        let key =
            FairnessKey { group: Group::Guild(verified.guild), member: Member::User(UserId(account.0)), epoch: None };
        let app = self.web_app(&verified.slug);
        let admitted = move |db: &mut Db| {
            let Verified { guild, public_key, interaction, .. } = &*verified;
            let sender = Sender::admit(db, *guild, public_key, interaction.guild_id.map(snowflake), account)?;
            work(db, &Request { sender, interaction, user, app })
        };
        self.database.run(access(key), admitted).await
    }

    /// Tries a second time if Discord was busy, and no more.
    async fn send_deferred(&self, interaction: &Interaction, message: Message) {
        let path = format!("/webhooks/{}/{}/messages/@original", interaction.application_id, interaction.token);
        for is_last in [false, true] {
            let (path, message) = (path.clone(), message.clone());
            match self.call(move |client| client.anonymously().tell(Method::PATCH, &path, &message)).await {
                Ok(Ok(())) => return,
                Ok(Err(Failure::RateLimited(wait))) if !is_last && wait < KEEP_TRYING => sleep(wait).await,
                Ok(Err(Failure::Unavailable(_))) if !is_last => sleep(DEFER_AFTER).await,
                failed => return tracing::warn!(?failed, "a deferred reply did not reach Discord"),
            }
        }
    }
}
