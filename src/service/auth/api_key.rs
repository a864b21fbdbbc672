//! API keys: how a bot or a game server gets its permissions.

use super::{
    access::KeyKeeper,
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
        context::Hall,
        write::{announce, manage},
    },
    store,
};

fn about(key: &ApiKey) -> ApiKeyEvent {
    ApiKeyEvent { api_key_id: key.id.0, api_key_name: key.name.to_string() }
}

/// Gives the key and its secret, which is not stored.
pub fn create(db: &mut Db, master: &KeyKeeper, name: &Name, permissions: Permissions) -> Result<(ApiKey, String)> {
    let secret = secret::generate(API_KEY_PREFIX);
    let key = manage(db, master, |db| {
        let key = store::auth::api_key::insert(db, master.guild, name, permissions, &secret::hash(&secret))?;
        announce(db, master, Event::KeyCreated(about(&key)))?;
        Ok(key)
    })?;
    Ok((key, secret))
}

pub fn get(db: &mut Db, master: &KeyKeeper, id: CredentialId) -> Result<ApiKey> {
    store::auth::api_key::find(db, master.guild, id)?.ok_or_else(|| Error::not_found("API key", id))
}

pub fn list(db: &mut Db, master: &KeyKeeper, window: Window) -> Result<Page<ApiKey>> {
    Ok(store::auth::api_key::list(db, master.guild, window)?)
}

pub fn delete(db: &mut Db, hall: &Hall, master: &KeyKeeper, id: CredentialId) -> Result<()> {
    hall.bulletin.around(|| {
        manage(db, master, |db| {
            let key =
                store::auth::api_key::delete(db, master.guild, id)?.ok_or_else(|| Error::not_found("API key", id))?;
            crate::service::webhook::pause_those_of_key(db, master, id)?;
            announce(db, master, Event::KeyDeleted(about(&key)))
        })
    })
}
