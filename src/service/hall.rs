//! What one server holds. None of it matters after a restart.

use super::{DatabaseUrl, Db, Error, Result, bulletin::Bulletin, health::Health, keyring::Keyring, token::Signer};
use crate::store::{self, pool::Pool};

pub struct Hall {
    pool: Pool,
    pub(super) signer: Signer,
    pub bulletin: Bulletin,
    pub keys: Keyring,
    pub health: Health,
}

impl Hall {
    pub fn new(url: DatabaseUrl, connections: usize, signing_key: &[u8]) -> Result<Self> {
        Ok(Self {
            pool: Pool::new(url, connections),
            signer: Signer::new(signing_key)?,
            bulletin: Bulletin::default(),
            keys: Keyring::default(),
            health: Health::default(),
        })
    }

    /// Runs `work` on a pooled connection. It blocks.
    pub fn with_db<T>(&self, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        let mut lease = self.pool.lease()?;
        if lease.is_new {
            // It may lead to another database than the last one did.
            self.bulletin.start_over();
        }
        let outcome = work(lease.db());
        if let Err(Error::Unwritable(cause)) = &outcome {
            self.health.note_refusal(cause);
        }
        match &outcome {
            Err(Error::Away(_)) if store::health::ping(lease.db()).is_err() => lease.report_lost(),
            Err(Error::Unwritable(store::Error::ReadOnly(_))) => lease.report_read_only(),
            _ => lease.give_back(),
        }
        outcome
    }

    /// Leaves behind connections that have stopped answering.
    pub fn reconnect(&self) {
        self.pool.renew();
    }
}
