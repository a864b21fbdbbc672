//! The credentials from an earlier epoch that the database has been found to still have.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::RwLock;

use crate::{
    domain::types::ids::{CredentialId, GuildId, UserId},
    service::Epoch,
};

/// As long as an access token lives.
const TTL: Duration = Duration::from_secs(15 * 60);

pub(super) type Identity = (CredentialId, GuildId, UserId);

/// Each with the epoch and the time of its lookup.
#[derive(Default)]
pub struct CarriedOver(RwLock<HashMap<Identity, (Epoch, Instant)>>);

impl CarriedOver {
    pub(super) fn contains(&self, identity: Identity, epoch: Epoch) -> bool {
        self.0.read().get(&identity).is_some_and(|(found_in, _)| *found_in == epoch)
    }

    pub(super) fn insert(&self, identity: Identity, epoch: Epoch) {
        self.0.write().insert(identity, (epoch, Instant::now()));
    }

    pub fn clear(&self) {
        self.0.write().clear();
    }

    pub fn forget_expired(&self) {
        self.0.write().retain(|_, (_, found_at)| found_at.elapsed() < TTL);
    }
}
