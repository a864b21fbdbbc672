//! API keys: how a bot or a game server gets its permissions.

use super::{
    Db, Error, Page, Result, Window,
    access::KeyKeeper,
    hall::Hall,
    secret::{self, API_KEY_PREFIX},
    write::{announce, manage},
};
pub use crate::store::api_key::ApiKey;
use crate::{
    rules::{
        event::{ApiKeyEvent, Event},
        ids::CredentialId,
        permission::Permissions,
        text::Name,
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
        let key = store::api_key::insert(db, master.guild, name, permissions, &secret::hash(&secret))?;
        announce(db, master, Event::KeyCreated(about(&key)))?;
        Ok(key)
    })?;
    Ok((key, secret))
}

pub fn get(db: &mut Db, master: &KeyKeeper, id: CredentialId) -> Result<ApiKey> {
    store::api_key::find(db, master.guild, id)?.ok_or_else(|| Error::not_found("API key", id))
}

pub fn list(db: &mut Db, master: &KeyKeeper, window: Window) -> Result<Page<ApiKey>> {
    Ok(store::api_key::list(db, master.guild, window)?)
}

pub fn delete(db: &mut Db, hall: &Hall, master: &KeyKeeper, id: CredentialId) -> Result<()> {
    hall.bulletin.around(|| {
        manage(db, master, |db| {
            let key = store::api_key::delete(db, master.guild, id)?.ok_or_else(|| Error::not_found("API key", id))?;
            super::webhook::pause_those_of_key(db, master, id)?;
            announce(db, master, Event::KeyDeleted(about(&key)))
        })
    })
}
