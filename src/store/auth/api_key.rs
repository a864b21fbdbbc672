//! API keys, which are stored only as hashes.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use crate::{
    domain::{
        auth::permission::Permissions,
        types::{
            ids::{CredentialId, GuildId},
            text::Name,
        },
    },
    store::{
        Db, Result,
        db::page::{Key, Page, Window},
        schema::api_keys,
    },
};

#[derive(Debug, Clone, Queryable, Selectable)]
pub struct ApiKey {
    pub id: CredentialId,
    pub name: Name,
    pub permissions: Permissions,
    pub created_at: DateTime<Utc>,
}

pub fn insert(db: &mut Db, guild: GuildId, name: &Name, permissions: Permissions, hash: &[u8]) -> Result<ApiKey> {
    let row = (
        api_keys::guild_id.eq(guild.0),
        api_keys::name.eq(name.as_str()),
        api_keys::permissions.eq(permissions.0),
        api_keys::key_hash.eq(hash),
    );
    Ok(diesel::insert_into(api_keys::table).values(row).returning(ApiKey::as_returning()).get_result(db)?)
}

pub fn find(db: &mut Db, guild: GuildId, id: CredentialId) -> Result<Option<ApiKey>> {
    Ok(api_keys::table.find((guild.0, id.0)).select(ApiKey::as_select()).first(db).optional()?)
}

/// Keeps the key from being deleted until this transaction ends. False if it is gone.
pub fn hold(db: &mut Db, guild: GuildId, id: CredentialId) -> Result<bool> {
    Ok(api_keys::table.find((guild.0, id.0)).select(api_keys::id).for_key_share().execute(db)? == 1)
}

pub fn list(db: &mut Db, guild: GuildId, window: Window) -> Result<Page<ApiKey>> {
    let wanted = api_keys::guild_id.eq(guild.0).and(api_keys::id.gt(window.after_id()));
    let page = api_keys::table.filter(wanted).order(api_keys::id).limit(window.rows());
    Ok(window.page(page.select(ApiKey::as_select()).load(db)?, |key| Key::id(key.id.0)))
}

/// Also deletes the sign-ins and invitations that it issued.
pub fn delete(db: &mut Db, guild: GuildId, id: CredentialId) -> Result<Option<ApiKey>> {
    let key = diesel::delete(api_keys::table.find((guild.0, id.0)));
    Ok(key.returning(ApiKey::as_returning()).get_result(db).optional()?)
}

pub fn by_hash(db: &mut Db, hash: &[u8]) -> Result<Option<(GuildId, ApiKey)>> {
    let key = api_keys::table.filter(api_keys::key_hash.eq(hash));
    Ok(key.select((api_keys::guild_id, ApiKey::as_select())).get_result(db).optional()?)
}
