//! Founding a server's first guild by its set-up link.

use actix_web::post;

use super::sign_in::TokensBody;
use crate::{
    api::{
        http::{ApiResult, Call, Reply, authenticate::Anonymous},
        input::{AnyText, input},
        routes::Routes,
    },
    domain::{
        guild::{GuildSetup, rulebook::Preset},
        types::{
            text::{Name, Password, Username},
            time_zone::TimeZone,
        },
    },
    service::{auth::password::PasswordHash, first_guild},
};

pub fn routes(config: &mut Routes) {
    config.service(check_setup_code).service(set_up);
}

input! {
    struct SetupRequest {
        /// The end of the link that the server printed.
        code: AnyText,
        guild_name: Name,
        /// The rulebook that it starts with. Left out, `classic`.
        preset: Option<Preset>,
        /// An IANA name. Left out, `UTC`.
        time_zone: Option<TimeZone>,
        /// The Guild Master's.
        username: Username,
        password: Password,
    }
}

input! {
    struct SetupCode {
        /// The end of the link that the server printed.
        code: AnyText,
    }
}

/// Check a set-up link
///
/// Says whether the code would be accepted, and does not use it up.
#[utoipa::path(
    tag = "auth", security(("anonymous" = [])),
    request_body(content = SetupCode, example = json!({"code": "paste the code of the set-up link"})),
    responses(
        (status = 204),
        (status = 404, description = "setup_code_not_found"),
        (status = 409, description = "already_set_up"),
    ),
)]
#[post("/auth/setup/check")]
async fn check_setup_code(call: Call<Anonymous, SetupCode>) -> ApiResult {
    let code = call.input.code.clone();
    let check = move |db: &mut _| first_guild::check_code(db, &code.0);
    Ok(Reply::no_content(call.state.database.run(call.fairness_key, check).await?).into())
}

/// Set up a new server
///
/// Founds the first guild, and signs its Guild Master in. A server that has no guild prints a link with the code at each
/// start, which is valid for an hour.
#[utoipa::path(
    tag = "auth", security(("anonymous" = [])),
    request_body(content = SetupRequest, example = json!({
        "code": "paste the code of the set-up link", "guild_name": "The Gilded Lantern", "preset": "tabletop",
        "time_zone": "Europe/Berlin", "username": "guildmaster", "password": "choose-a-long-password"
    })),
    responses(
        (status = 200, body = TokensBody),
        (status = 404, description = "setup_code_not_found"),
        (status = 409, description = "already_set_up"),
    ),
)]
#[post("/auth/setup")]
async fn set_up(call: Call<Anonymous, SetupRequest>) -> ApiResult {
    let state = &call.state;
    let context = call.context();
    let SetupRequest { code, guild_name, preset, time_zone, username, password } = call.input;
    // First, so that a wrong code costs no password hash.
    let offered = code.clone();
    state.database.run(call.fairness_key, move |db| first_guild::check_code(db, &offered.0)).await?;
    let password = state.queues.hash(call.fairness_key, move || PasswordHash::new(&password)).await?;
    let setup = GuildSetup {
        name: guild_name,
        master_username: username,
        preset: preset.unwrap_or_default(),
        time_zone: time_zone.unwrap_or(TimeZone::UTC),
        ..first_guild::default_setup()
    };
    let found =
        move |db: &mut _| Reply::ok(TokensBody::from(first_guild::set_up(db, &context, &code.0, &setup, &password)?));
    Ok(state.database.run(call.fairness_key, found).await?.into())
}
