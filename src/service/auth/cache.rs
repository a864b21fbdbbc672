//! A cache of revoked credentials and of each guild's rulebook edition, so that authenticating a request needs no
//! query. It is refreshed by polling, which picks up other servers' changes.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::RwLock;

use crate::{
    domain::{
        guild::rulebook::Rules,
        types::ids::{CredentialId, GuildId},
    },
    service::{Db, Result},
    store,
};

/// An older cache is not used, which bounds how long another server's change can go unseen.
pub const MAX_AGE: Duration = Duration::from_millis(1500);
/// Longer than any access token lives.
const RETENTION: Duration = Duration::from_secs(30 * 60);

#[derive(Default)]
pub struct AuthCache(RwLock<State>);

#[derive(Default)]
struct State {
    revoked: HashMap<CredentialId, Instant>,
    editions: HashMap<GuildId, i64>,
    watermark: i64,
    /// When the latest completed refresh started.
    read_at: Option<Instant>,
    outdated_at: Option<Instant>,
}

impl State {
    fn was_read_lately(&self) -> bool {
        self.read_at.is_some_and(|read_at| read_at.elapsed() < MAX_AGE)
    }

    /// Reads may finish in any order, and editions only rise.
    fn note(&mut self, guild: GuildId, edition: i64) {
        self.editions.entry(guild).and_modify(|known| *known = edition.max(*known)).or_insert(edition);
    }
}

impl AuthCache {
    pub fn is_fresh(&self) -> bool {
        let state = self.0.read();
        state.read_at > state.outdated_at && state.was_read_lately()
    }

    pub fn was_read_lately(&self) -> bool {
        self.0.read().was_read_lately()
    }

    pub(in crate::service) fn revokes(&self, credential: CredentialId) -> bool {
        self.0.read().revoked.contains_key(&credential)
    }

    pub(in crate::service) fn revoked(&self) -> Vec<CredentialId> {
        self.0.read().revoked.keys().copied().collect()
    }

    /// Returns `None` on a cache miss; call `read_rules` then.
    pub fn rules_of(&self, guild: GuildId) -> Option<Rules> {
        store::guild::rulebook::cache::get(guild, *self.0.read().editions.get(&guild)?)
    }

    pub fn read_rules(&self, db: &mut Db, guild: GuildId) -> Result<Rules> {
        let rules = store::guild::rulebook::current(db, guild)?;
        self.0.write().note(guild, rules.number);
        Ok(rules)
    }

    /// Runs `work` and then marks the cache stale, so that this server's next request sees the change.
    pub(in crate::service) fn invalidate_after<T>(&self, work: impl FnOnce() -> T) -> T {
        let result = work();
        self.0.write().outdated_at = Some(Instant::now());
        result
    }

    pub fn refresh(&self, db: &mut Db) -> Result<()> {
        let started = Instant::now();
        let watermark = self.0.read().watermark;
        let updates = store::auth::cache_updates::since(db, watermark)?;
        let mut state = self.0.write();
        state.revoked.extend(updates.revoked.into_iter().map(|credential| (credential, started)));
        updates.editions.into_iter().for_each(|(guild, edition)| state.note(guild, edition));
        if state.read_at < Some(started) {
            (state.read_at, state.watermark) = (Some(started), updates.watermark);
        }
        Ok(())
    }

    /// Has the next refresh read every change: after a crash or failover, the database may reuse transaction ids.
    pub(in crate::service) fn rewind(&self) {
        self.0.write().watermark = 0;
    }

    /// For a new epoch, in which the database may also have lost an edition.
    pub(in crate::service) fn start_over(&self) {
        self.rewind();
        self.0.write().editions.clear();
    }

    pub(in crate::service) fn forget_expired(&self) {
        self.0.write().revoked.retain(|_, seen_at| seen_at.elapsed() < RETENTION);
    }
}
