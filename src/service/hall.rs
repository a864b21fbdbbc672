//! What one server holds. None of it matters after a restart.

use super::{DatabaseUrl, Db, Error, Result, bulletin::Bulletin, keyring::Keyring, token::Signer};
use crate::store::pool::Pool;

pub struct Hall {
    pool: Pool,
    pub(super) signer: Signer,
    pub bulletin: Bulletin,
    pub keys: Keyring,
}

impl Hall {
    pub fn new(url: DatabaseUrl, connections: u32, signing_key: &[u8]) -> Result<Self> {
        Ok(Self {
            pool: Pool::new(url, connections),
            signer: Signer::new(signing_key)?,
            bulletin: Bulletin::default(),
            keys: Keyring::default(),
        })
    }

    /// Runs `work` on a pooled connection. It blocks.
    pub fn with_db<T>(&self, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        let mut lease = self.pool.lease()?;
        let outcome = work(lease.db());
        if matches!(outcome, Err(Error::Away(_))) {
            self.bulletin.start_over();
            self.pool.report_lost(&lease);
        }
        outcome
    }

    /// Leaves behind connections that have stopped answering.
    pub fn reconnect(&self) {
        self.bulletin.start_over();
        self.pool.renew();
    }
}
