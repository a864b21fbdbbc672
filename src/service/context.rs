//! A server's connection pool and caches. All of it belongs to one epoch of the database, and none of it matters after a restart.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use parking_lot::RwLock;

use super::{
    DatabaseUrl, Db, Epoch, Error, Result,
    auth::{api_key_cache::ApiKeyCache, cache::AuthCache, carried_over::CarriedOver, token::Signer},
    health::DatabaseHealth,
};
use crate::store::{self, db::pool::Pool};

pub struct AppContext {
    pool: Pool,
    /// It signs for the current epoch.
    signer: RwLock<Arc<Signer>>,
    /// The latest event position of this epoch that this server has seen.
    seen_position: AtomicI64,
    pub auth_cache: AuthCache,
    pub keys: ApiKeyCache,
    pub(super) carried_over: CarriedOver,
    pub health: DatabaseHealth,
}

impl AppContext {
    /// It accepts no token until its first connection has told it the epoch and the signing key.
    pub fn new(url: DatabaseUrl, connections: usize) -> Result<Self> {
        Ok(Self {
            pool: Pool::new(url, connections),
            signer: RwLock::new(Arc::new(Signer::new(&rand::random::<[u8; 32]>(), Epoch::default())?)),
            seen_position: AtomicI64::new(0),
            auth_cache: AuthCache::default(),
            keys: ApiKeyCache::default(),
            carried_over: CarriedOver::default(),
            health: DatabaseHealth::default(),
        })
    }

    pub fn epoch(&self) -> Epoch {
        self.signer.read().epoch
    }

    pub(super) fn signer(&self) -> Arc<Signer> {
        self.signer.read().clone()
    }

    /// Runs `work` on a pooled connection. It blocks. Work that was authorized in another epoch is not run, since the ids
    /// in its credentials may now be someone else's.
    pub fn with_connection<T>(
        &self,
        authorized_in: Option<Epoch>,
        work: impl FnOnce(&mut Db) -> Result<T>,
    ) -> Result<T> {
        // Read first: a change of epoch replaces the pool's connections, so a later lease is of no earlier epoch.
        let mut epoch = self.epoch();
        let mut lease = self.pool.lease()?;
        if lease.is_new {
            // It may lead to another database than the last one did. If this fails, it is closed.
            self.auth_cache.rewind();
            epoch = self.noting_refusal(self.enter_epoch(lease.db()))?;
        }
        if epoch != self.epoch() || authorized_in.is_some_and(|authorized_in| authorized_in != epoch) {
            lease.give_back();
            return Err(Error::MustReauthorize);
        }
        let result = self.noting_refusal(work(lease.db()));
        if epoch != self.epoch() {
            // The work may have cached what it read, and what it wrote may be lost.
            self.drop_caches();
            return Err(Error::Unavailable("it was replaced during the request".into()));
        }
        match &result {
            Err(Error::Unavailable(_)) if store::db::health::ping(lease.db()).is_err() => lease.report_lost(),
            Err(Error::Unwritable(store::Error::ReadOnly(_))) => lease.report_read_only(),
            _ => lease.give_back(),
        }
        result
    }

    fn noting_refusal<T>(&self, result: Result<T>) -> Result<T> {
        if let Err(Error::Unwritable(cause)) = &result {
            self.health.note_refusal(cause);
        }
        result
    }

    /// Makes the epoch of this connection's database the server's.
    fn enter_epoch(&self, db: &mut Db) -> Result<Epoch> {
        let epoch = store::db::epoch::current_or_begin(db, self.seen_position.load(Ordering::Relaxed))?;
        if epoch == self.epoch() {
            return Ok(epoch);
        }
        store::db::epoch::revoke_again(db, self.auth_cache.revoked())?;
        let settings = store::guild::settings(db)?.ok_or_else(|| Error::Unavailable("it is empty".into()))?;
        let next = Signer::new(&settings.signing_key, epoch)?;
        let mut signer = self.signer.write();
        if signer.epoch != epoch {
            if signer.epoch != Epoch::default() {
                tracing::info!("the database was restarted, promoted or restored; dropping every cache");
            }
            self.pool.renew();
            self.drop_caches();
            *signer = Arc::new(next);
        }
        Ok(epoch)
    }

    fn drop_caches(&self) {
        self.seen_position.store(0, Ordering::Relaxed);
        self.auth_cache.invalidate_after(|| self.auth_cache.start_over());
        self.keys.clear();
        self.carried_over.clear();
        store::guild::rulebook::cache::clear();
    }

    /// The heartbeat's work. It also notices a restore that closed no connection.
    pub fn keep_current(&self, db: &mut Db) -> Result<()> {
        if store::db::epoch::current(db)? != Some(self.epoch()) {
            self.auth_cache.invalidate_after(|| self.reconnect());
            return Ok(());
        }
        self.auth_cache.refresh(db)?;
        self.health.try_again(db)
    }

    /// If a later epoch begins below this position, the database has lost writes.
    pub fn note_position(&self, position: i64) {
        self.seen_position.store(position, Ordering::Relaxed);
    }

    /// Leaves behind connections that have stopped answering.
    pub fn reconnect(&self) {
        self.pool.renew();
    }
}
