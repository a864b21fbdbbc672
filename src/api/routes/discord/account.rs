//! The pages behind the links of `/login` and `/link`.

use actix_web::{delete, post};

use crate::{
    api::{
        http::{ApiResult, Call, Reply, authenticate::Anonymous},
        input::{AnyText, input},
        routes::{Routes, auth::sign_in::TokensBody},
    },
    service::{auth::access::SignedInUser, discord::account},
};

pub fn routes(config: &mut Routes) {
    config.service(login_from_discord).service(link_discord_account).service(unlink_discord_account);
}

input! {
    struct DiscordLogin {
        /// The end of the link that `/login` gave.
        code: AnyText,
    }
}

/// Sign in by a link from Discord
///
/// A code works once, within 10 minutes.
#[utoipa::path(
    tag = "discord", security(("anonymous" = [])),
    request_body(content = DiscordLogin, example = json!({"code": "paste the code of the link"})),
    responses((status = 200, body = TokensBody), (status = 403, description = "suspended"), (status = 404, description = "link_not_found")),
)]
#[post("/auth/discord")]
async fn login_from_discord(call: Call<Anonymous, DiscordLogin>) -> ApiResult {
    let context = call.context();
    call.run(move |db, _, body| Reply::ok(TokensBody::from(account::log_in(db, &context, &body.code.0)?))).await
}

input! {
    struct DiscordLink {
        /// The end of the link that `/link` gave.
        code: AnyText,
        /// The user's own. It must be that of whoever used `/link`, so that a stranger's link ties nothing.
        discord_username: AnyText,
    }
}

/// Link your account to Discord
///
/// Sets your `external_id` to `discord:USER_ID`. A minted token cannot do this.
#[utoipa::path(
    tag = "discord", security(("signed_in_user" = [])),
    request_body(content = DiscordLink, example = json!({"code": "paste the code of the link", "discord_username": "aria"})),
    responses((status = 204), (status = 404, description = "link_not_found"), (status = 409, description = "external_id_taken")),
)]
#[post("/auth/discord-link")]
async fn link_discord_account(call: Call<SignedInUser, DiscordLink>) -> ApiResult {
    call.run(|db, person, body| {
        account::link(db, person, &body.code.0, &body.discord_username.0).map(Reply::no_content)
    })
    .await
}

/// Unlink your account from Discord
///
/// Clears your `external_id`, and ends your other sign-ins. A minted token cannot do this.
#[utoipa::path(
    tag = "discord", security(("signed_in_user" = [])),
    responses((status = 204), (status = 409, description = "no_password discord_not_connected")),
)]
#[delete("/auth/discord-link")]
async fn unlink_discord_account(call: Call<SignedInUser>) -> ApiResult {
    let context = call.context();
    call.run(move |db, person, _| account::unlink(db, &context, person).map(Reply::no_content)).await
}
