//! The guild itself.

mod backup;
mod operator;
pub mod rulebook;
pub mod rules;

use actix_web::{get, patch, post};
use serde::Serialize;
use utoipa::ToSchema;

use super::Routes;
use crate::{
    api::{
        http::{ApiResult, Call, Reply, authenticate::Operator},
        input::input,
    },
    domain::{
        guild::{Guild, GuildChanges, GuildSetup, MasterChanges, rulebook::Preset},
        people::hunter::Age,
        types::{
            text::{Gender, Name, Password, Slug, Username},
            time_zone::TimeZone,
            value::Change,
        },
    },
    service::{
        auth::{
            access::{Caller, May, need::Settings},
            password::PasswordHash,
        },
        guild,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(get_guild).service(update_guild).service(create_guild);
    backup::routes(config);
    operator::routes(config);
}

/// A guild.
#[derive(Serialize, ToSchema)]
#[schema(as = Guild)]
pub struct GuildBody {
    id: i64,
    slug: String,
    name: String,
    master: GuildMaster,
    treasury_coppers: i64,
    /// Whether anyone may read the board at `/guilds/{slug}/board`.
    public_board: bool,
}

/// A guild as someone who is not signed in may know it.
#[derive(Serialize, ToSchema)]
pub struct GuildName {
    slug: String,
    name: String,
}

impl From<Guild> for GuildName {
    fn from(guild: Guild) -> Self {
        Self { slug: guild.slug.into(), name: guild.name.into() }
    }
}

/// A guild's master.
#[derive(Serialize, ToSchema)]
struct GuildMaster {
    /// What a session that they host has as `host_id`.
    id: i64,
    name: String,
    gender: Option<String>,
    age: Option<i64>,
}

impl From<Guild> for GuildBody {
    fn from(Guild { id, slug, name, master, treasury, public_board }: Guild) -> Self {
        let master = GuildMaster {
            id: master.id.0,
            name: master.name.into(),
            gender: master.gender.map(Into::into),
            age: master.age.map(Age::get),
        };
        Self { id: id.0, slug: slug.into(), name: name.into(), master, treasury_coppers: treasury.0, public_board }
    }
}

/// Read the guild
#[utoipa::path(tag = "guild", security(("caller" = [])), responses((status = 200, body = GuildBody, headers(("ETag")))))]
#[get("/guild")]
async fn get_guild(call: Call<Caller>) -> ApiResult {
    call.run(|db, caller, _| Reply::tagged(GuildBody::from(guild::get(db, caller)?))).await
}

input! {
    /// Fields left out stay.
    impl GuildChanges as "GuildChanges" {
        name: Change<Name>,
        master: Change<MasterChanges>,
        public_board: Change<bool>,
    }
}

input! {
    /// Fields left out stay; null clears one.
    impl MasterChanges as "MasterChanges" {
        name: Change<Name>,
        gender: Change<Option<Gender>>,
        age: Change<Option<Age>>,
    }
}

/// Change the guild or its master
#[utoipa::path(
    tag = "guild", security(("settings" = [])),
    request_body(content = GuildChanges, example = json!({"name": "The Gilded Lantern", "master": {"age": 58}})),
    responses((status = 200, body = GuildBody, headers(("ETag"))), (status = 412, description = "precondition_failed")),
)]
#[patch("/guild")]
async fn update_guild(call: Call<May<Settings>, GuildChanges>) -> ApiResult {
    let if_match = call.if_match();
    call.run(move |db, officer, changes| {
        Reply::tagged(GuildBody::from(guild::update(db, officer, changes, &if_match.on::<GuildBody, _>())?))
    })
    .await
}

input! {
    struct NewGuild {
        /// What its users give as `guild` when they sign in.
        slug: Slug,
        name: Name,
        master: NewMaster,
        /// The rulebook that it starts with. Left out, `classic`.
        preset: Option<Preset>,
    }
}

input! {
    struct NewMaster {
        username: Username,
        password: Password,
        /// Left out, "Guild Master".
        name: Option<Name>,
    }
}

/// Found another guild
#[utoipa::path(
    tag = "guild", security(("operator" = [])),
    request_body(content = NewGuild, example = json!({
        "slug": "north-watch", "name": "The North Watch", "master": {"username": "warden", "password": "keep-the-north-gate"}
    })),
    responses((status = 201, body = GuildBody), (status = 409, description = "slug_taken")),
)]
#[post("/guilds")]
async fn create_guild(call: Call<Operator, NewGuild>) -> ApiResult {
    let NewGuild { slug, name, master, preset } = call.input;
    let password = call.state.queues.hash(call.fairness_key, move || PasswordHash::new(&master.password)).await?;
    let setup = GuildSetup {
        slug,
        name,
        master_username: master.username,
        master_name: master.name,
        preset: preset.unwrap_or_default(),
        time_zone: TimeZone::UTC,
    };
    let found = move |db: &mut _| Reply::created("/guild", GuildBody::from(guild::found(db, &setup, &password)?));
    Ok(call.state.database.run(call.fairness_key, found).await?.into())
}
