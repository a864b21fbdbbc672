//! This server's copy of the list of ended sign-ins, which lets it check a token without a query.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::RwLock;

use super::{Db, Result};
use crate::{rules::ids::CredentialId, store};

/// An older copy is not trusted, which bounds how long another server's revocation can go unseen.
const MAX_AGE: Duration = Duration::from_millis(1500);

/// Longer than any access token lives.
const RETENTION: Duration = Duration::from_secs(30 * 60);

#[derive(Default)]
pub struct Revocations(RwLock<State>);

#[derive(Default)]
struct State {
    revoked: HashMap<CredentialId, Instant>,
    mark: i64,
    /// When the latest finished read began.
    read_at: Option<Instant>,
    outdated_at: Option<Instant>,
}

impl State {
    fn was_read_lately(&self) -> bool {
        self.read_at.is_some_and(|read_at| read_at.elapsed() < MAX_AGE)
    }
}

impl Revocations {
    pub fn is_fresh(&self) -> bool {
        let state = self.0.read();
        state.read_at > state.outdated_at && state.was_read_lately()
    }

    pub fn was_read_lately(&self) -> bool {
        self.0.read().was_read_lately()
    }

    pub(super) fn contains(&self, credential: CredentialId) -> bool {
        self.0.read().revoked.contains_key(&credential)
    }

    /// Runs work that may revoke something, so that this server's very next request sees it.
    pub(super) fn around<T>(&self, work: impl FnOnce() -> T) -> T {
        let outcome = work();
        self.0.write().outdated_at = Some(Instant::now());
        outcome
    }

    pub fn refresh(&self, db: &mut Db) -> Result<()> {
        let (started, mark) = (Instant::now(), self.0.read().mark);
        let (revoked, mark) = store::sign_in::revocations_since(db, mark)?;
        let mut state = self.0.write();
        state.revoked.extend(revoked.into_iter().map(|credential| (credential, started)));
        if state.read_at < Some(started) {
            (state.read_at, state.mark) = (Some(started), mark);
        }
        Ok(())
    }

    /// A database that has crashed or failed over may use transaction ids again, which voids the mark.
    pub(super) fn start_over(&self) {
        self.0.write().mark = 0;
    }

    pub(super) fn forget_expired(&self) {
        self.0.write().revoked.retain(|_, seen_at| seen_at.elapsed() < RETENTION);
    }
}
