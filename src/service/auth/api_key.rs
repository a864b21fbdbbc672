//! API keys, which give a bot or a game server its permissions.

use super::{
    access::GuildMasterInPerson,
    secret::{self, API_KEY_PREFIX},
};
pub use crate::store::auth::api_key::ApiKey;
use crate::{
    domain::{
        auth::permission::Permissions,
        event::{ApiKeyEvent, Event},
        types::{ids::CredentialId, text::Name},
    },
    service::{
        Db, Error, Page, Result, Window,
        context::AppContext,
        write::{emit, in_transaction},
    },
    store,
};

fn about(key: &ApiKey) -> ApiKeyEvent {
    ApiKeyEvent { api_key_id: key.id.0, api_key_name: key.name.to_string() }
}

/// Returns the key and its secret, of which only a hash is stored.
pub fn create(
    db: &mut Db,
    master: &GuildMasterInPerson,
    name: &Name,
    permissions: Permissions,
) -> Result<(ApiKey, String)> {
    let secret = secret::generate(API_KEY_PREFIX);
    let key = in_transaction(db, master, |db| {
        let key = store::auth::api_key::insert(db, master.guild, name, permissions, &secret::hash(&secret))?;
        emit(db, master, Event::KeyCreated(about(&key)))?;
        Ok(key)
    })?;
    Ok((key, secret))
}

pub fn get(db: &mut Db, master: &GuildMasterInPerson, id: CredentialId) -> Result<ApiKey> {
    store::auth::api_key::find(db, master.guild, id)?.ok_or_else(|| Error::not_found("API key", id))
}

pub fn list(db: &mut Db, master: &GuildMasterInPerson, window: Window) -> Result<Page<ApiKey>> {
    Ok(store::auth::api_key::list(db, master.guild, window)?)
}

pub fn delete(db: &mut Db, context: &AppContext, master: &GuildMasterInPerson, id: CredentialId) -> Result<()> {
    context.auth_cache.invalidate_after(|| {
        in_transaction(db, master, |db| {
            let key =
                store::auth::api_key::delete(db, master.guild, id)?.ok_or_else(|| Error::not_found("API key", id))?;
            crate::service::webhook::pause_issued_by_key(db, master, id)?;
            emit(db, master, Event::KeyDeleted(about(&key)))
        })
    })
}
