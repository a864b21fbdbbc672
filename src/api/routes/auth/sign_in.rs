//! Signing in and out.

use actix_web::{post, put};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply, authenticate::Anonymous, client, idempotency::idempotency_key, problem::Problem,
        },
        input::{AnyText, input},
        routes::{Routes, people::hunter::HunterBody, quest::recommendations::RecommendationsBody},
    },
    domain::{guild::Role, types::text::Password},
    service::{
        auth::{
            access::{May, SignedInUser, need::Act},
            password::PasswordHash,
            sign_in::{self, Attempt, Tokens},
            token::ACCESS_TOKEN_SECONDS,
        },
        fairness::Group,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(login).service(refresh).service(logout).service(change_password).service(create_hunter_tokens);
}

/// A sign-in.
#[derive(Serialize, ToSchema)]
#[schema(as = Tokens)]
pub struct TokensBody {
    /// A JWT. Send it as `Authorization: Bearer`.
    access_token: String,
    /// Works once, within 30 days.
    refresh_token: String,
    #[schema(example = "Bearer")]
    token_type: &'static str,
    /// Seconds until the access token expires.
    expires_in: i64,
    role: Role,
    /// Null for the Guild Master.
    hunter: Option<HunterBody>,
    /// Null for the Guild Master.
    recommendations: Option<RecommendationsBody>,
}

impl From<Tokens> for TokensBody {
    fn from(Tokens { access_token, refresh_token, role, hunter }: Tokens) -> Self {
        let (hunter, recommendations) =
            hunter.map(|(hunter, recommendations)| (hunter.into(), recommendations.into())).unzip();
        Self {
            access_token,
            refresh_token,
            token_type: "Bearer",
            expires_in: ACCESS_TOKEN_SECONDS,
            role,
            hunter,
            recommendations,
        }
    }
}

input! {
    struct LoginRequest {
        /// In any letter case.
        username: AnyText,
        password: AnyText,
        /// The guild's slug. Left out, the server's first guild.
        guild: Option<AnyText>,
    }
}

/// Sign in
///
/// A hunter also gets their profile and the quests recommended to them, alone and as a party.
#[utoipa::path(
    tag = "auth", security(("anonymous" = [])),
    request_body(content = LoginRequest, example = json!({"username": "aria", "password": "open-the-guildhall"})),
    responses((status = 200, body = TokensBody), (status = 401, description = "invalid_credentials"), (status = 403, description = "suspended"), (status = 429, description = "rate_limited")),
)]
#[post("/auth/login")]
async fn login(call: Call<Anonymous, LoginRequest>) -> ApiResult {
    let state = &call.state;
    let context = call.context();
    let address = client::address(&call.request, &state.trusted_proxies);
    let LoginRequest { username, password, guild } = call.input;
    let guild = guild.map(|slug| slug.0);

    // The throttle is checked while holding the hashing permit, so most of a flood of guesses is refused before it is
    // hashed.
    let permit = state.queues.hash_permit(call.fairness_key).await?;
    let attempt = state
        .database
        .run(call.fairness_key, move |db| Attempt::begin(db, guild.as_deref(), &username.0, address))
        .await?;
    let checked = permit.spend(move || Ok(attempt.check(&Password::attempt(&password.0)))).await?;
    // Queued under the account's guild, so that waiting for that guild's locks does not delay other guilds' logins.
    let fairness_key = checked.guild().map_or(call.fairness_key, |guild| call.fairness_key.within(Group::Guild(guild)));
    Ok(state
        .database
        .run(fairness_key, move |db| Reply::ok(TokensBody::from(sign_in::log_in(db, &context, &checked)?)))
        .await?
        .into())
}

input! {
    struct RefreshRequest {
        refresh_token: AnyText,
    }
}

/// Get new tokens
///
/// A refresh token works once. A second use more than 10 seconds after the first also ends its sign-in. But
/// for 60 seconds, a repeat under the same `Idempotency-Key` gets working tokens.
#[utoipa::path(
    tag = "auth", security(("anonymous" = [])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, min_length = 1, max_length = 255, description = "A random text, sent again with each retry.")),
    request_body(content = RefreshRequest, example = json!({"refresh_token": "paste the refresh_token from login"})),
    responses((status = 200, body = TokensBody), (status = 401, description = "unauthorized")),
)]
#[post("/auth/refresh")]
async fn refresh(call: Call<Anonymous, RefreshRequest>) -> ApiResult {
    let context = call.context();
    let key = idempotency_key(&call.request)?;
    call.run(move |db, _, body| {
        Reply::ok(TokensBody::from(sign_in::refresh(db, &context, &body.refresh_token.0, key.as_deref())?))
    })
    .await
}

/// Sign out
///
/// Ends this sign-in: its access and refresh tokens stop working.
#[utoipa::path(tag = "auth", security(("signed_in_user" = [])), responses((status = 204)))]
#[post("/auth/logout")]
async fn logout(call: Call<SignedInUser>) -> ApiResult {
    let context = call.context();
    call.run(move |db, person, _| sign_in::log_out(db, &context, person).map(Reply::no_content)).await
}

input! {
    struct PasswordChange {
        current_password: AnyText,
        new_password: Password,
    }
}

/// Change your password
///
/// Ends your other sign-ins. A wrong current password counts as a failed login.
#[utoipa::path(
    tag = "auth", security(("signed_in_user" = [])),
    request_body(content = PasswordChange, example = json!({"current_password": "open-the-guildhall", "new_password": "open-the-guildhall"})),
    responses((status = 204), (status = 403, description = "invalid_credentials"), (status = 429, description = "rate_limited")),
)]
#[put("/auth/password")]
async fn change_password(call: Call<SignedInUser, PasswordChange>) -> ApiResult {
    let state = &call.state;
    let context = call.context();
    let address = client::address(&call.request, &state.trusted_proxies);
    let person = call.who;
    let PasswordChange { current_password, new_password } = call.input;

    let permit = state.queues.hash_permit(call.fairness_key).await?;
    let user = person.clone();
    let attempt = state.database.run(call.fairness_key, move |db| Attempt::begin_as(db, &user, address)).await?;
    let hash = move || Ok((attempt.check(&Password::attempt(&current_password.0)), PasswordHash::new(&new_password)?));
    let (current, new) = permit.spend(hash).await?;
    let changed = state
        .database
        .run(call.fairness_key, move |db| sign_in::change_password(db, &context, &person, &current, &new))
        .await;
    Ok(Reply::no_content(changed.map_err(|error| Problem::from(error).for_signed_in_user())?).into())
}

/// Sign a hunter in
///
/// How a game server signs in its own player, who needs no password. The tokens carry no permissions, and end with the key, or the
/// officer's `act`, that minted them.
#[utoipa::path(tag = "auth", security(("act" = ["secret"])), responses((status = 200, body = TokensBody)))]
#[post("/hunters/{id}/tokens")]
async fn create_hunter_tokens(call: Call<May<Act>>) -> ApiResult {
    let id = call.hunter().await?;
    let context = call.context();
    call.not_idempotent()
        .run(move |db, officer, _| Reply::ok(TokensBody::from(sign_in::mint(db, &context, officer, id)?)))
        .await
}
