//! A cache of API keys, so that authenticating a bot's request needs no query.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::RwLock;

use super::{cache::AuthCache, secret};
use crate::{
    domain::types::ids::{GuildId, UserId},
    service::{Db, Epoch, Result, error::unauthorized},
    store::{self, auth::api_key::ApiKey},
};

/// Shorter than the `AuthCache` keeps a revocation, so a revoked key never becomes valid again.
const TTL: Duration = Duration::from_secs(15 * 60);

#[derive(Clone)]
pub struct KnownKey {
    pub(in crate::service) guild: GuildId,
    pub(in crate::service) master: UserId,
    pub(in crate::service) key: ApiKey,
    pub(in crate::service) epoch: Epoch,
}

#[derive(Default)]
pub struct ApiKeyCache(RwLock<HashMap<[u8; 32], (KnownKey, Instant)>>);

impl ApiKeyCache {
    /// The `AuthCache` must be fresh. Returns `None` on a cache miss; call `look_up` then.
    pub fn recall(&self, secret: &str, auth_cache: &AuthCache) -> Option<KnownKey> {
        let (known, read_at) = self.0.read().get(&secret::hash(secret))?.clone();
        (read_at.elapsed() < TTL && !auth_cache.revokes(known.key.id)).then_some(known)
    }

    pub fn look_up(&self, db: &mut Db, epoch: Epoch, secret: &str) -> Result<KnownKey> {
        let hash = secret::hash(secret);
        let read_at = Instant::now();
        let (guild, key) =
            store::auth::api_key::by_hash(db, &hash)?.ok_or_else(|| unauthorized("This API key does not exist."))?;
        let known = KnownKey { guild, master: store::guild::master(db, guild)?.0.id, key, epoch };
        self.0.write().insert(hash, (known.clone(), read_at));
        Ok(known)
    }

    pub(in crate::service) fn clear(&self) {
        self.0.write().clear();
    }

    pub(in crate::service) fn forget_expired(&self) {
        self.0.write().retain(|_, (_, read_at)| read_at.elapsed() < TTL);
    }
}
