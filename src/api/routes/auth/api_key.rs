//! API keys.

use actix_web::{delete, get, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{Paging, page},
        },
        input::input,
        routes::Routes,
    },
    domain::{
        auth::permission::{Permission, Permissions},
        types::{text::Name, value::Change},
    },
    service::auth::{
        access::GuildMasterInPerson,
        api_key::{self, ApiKey},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(create_api_key).service(list_api_keys).service(get_api_key).service(delete_api_key);
}

/// A key that works as a bearer token, with the permissions that it was given.
#[derive(Serialize, ToSchema)]
#[schema(as = ApiKey)]
pub struct ApiKeyBody {
    id: i64,
    name: String,
    permissions: Vec<Permission>,
    created_at: DateTime<Utc>,
    /// The secret. It is shown once, when the key is made, and is null ever after.
    key: Option<String>,
}

impl From<ApiKey> for ApiKeyBody {
    fn from(key: ApiKey) -> Self {
        Self {
            id: key.id.0,
            name: key.name.into(),
            permissions: key.permissions.into(),
            created_at: key.created_at,
            key: None,
        }
    }
}

page!(ApiKeyPage, ApiKeyBody, BY_ID);

input! {
    struct NewApiKey {
        /// What the key is for. Events name it as their actor.
        name: Name,
        /// Left out, all. They cannot be changed later.
        permissions: Change<Permissions>,
    }
}

/// Make an API key
#[utoipa::path(
    tag = "keys", security(("guild_master_in_person" = [])),
    request_body(content = NewApiKey, example = json!({"name": "Tavern bot"})),
    responses((status = 201, body = ApiKeyBody)),
)]
#[post("/api-keys")]
async fn create_api_key(call: Call<GuildMasterInPerson, NewApiKey>) -> ApiResult {
    call.run(|db, master, new| {
        let (key, secret) =
            api_key::create(db, master, &new.name, new.permissions.value().copied().unwrap_or(Permissions::ALL))?;
        Reply::created(&format!("/api-keys/{}", key.id), ApiKeyBody { key: Some(secret), ..key.into() })
    })
    .await
}

/// List the API keys
#[utoipa::path(tag = "keys", security(("guild_master_in_person" = [])), params(Paging), responses((status = 200, body = ApiKeyPage)))]
#[get("/api-keys")]
async fn list_api_keys(call: Call<GuildMasterInPerson, Paging>) -> ApiResult {
    call.run(|db, master, paging| Reply::ok(ApiKeyPage::from(api_key::list(db, master, paging.window())?))).await
}

/// Read an API key
#[utoipa::path(tag = "keys", security(("guild_master_in_person" = [])), responses((status = 200, body = ApiKeyBody)))]
#[get("/api-keys/{id}")]
async fn get_api_key(call: Call<GuildMasterInPerson>) -> ApiResult {
    let id = call.id("API key")?;
    call.run(move |db, master, _| Reply::ok(ApiKeyBody::from(api_key::get(db, master, id)?))).await
}

/// Delete an API key
///
/// The key, and the tokens and invitations that it made, stop working.
#[utoipa::path(tag = "keys", security(("guild_master_in_person" = [])), responses((status = 204)))]
#[delete("/api-keys/{id}")]
async fn delete_api_key(call: Call<GuildMasterInPerson>) -> ApiResult {
    let id = call.id("API key")?;
    let context = call.context();
    call.run(move |db, master, _| api_key::delete(db, &context, master, id).map(Reply::no_content)).await
}
