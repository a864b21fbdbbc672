//! Fair queues for work that costs much processor time or memory: password hashing, uploads, imports and downloads.

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;

use super::{
    database::Database,
    fair_queue::{Capacity, FairQueue, Permit},
};
use crate::service::{Error, Result, fairness::FairnessKey};

const HASH_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_WAITING_TO_HASH: usize = 200;

/// These bound the process's memory: a few files are held, and one is imported, or two of different guilds.
const UPLOADS: Capacity = Capacity { permits: 4, spare: 4, max_waiting: 64 };
const IMPORTS: Capacity = Capacity { permits: 1, spare: 1, max_waiting: 8 };
/// A workbook or a guild's backup is built completely before it is sent, which takes a core and temporary files.
const DOWNLOADS: Capacity = Capacity { permits: 2, spare: 1, max_waiting: 16 };
const FILE_TIMEOUT: Duration = Duration::from_secs(60);

pub struct WorkQueues {
    database: Arc<Database>,
    hashes: FairQueue,
    uploads: FairQueue,
    imports: FairQueue,
    downloads: FairQueue,
}

impl WorkQueues {
    pub fn new(database: Arc<Database>) -> Self {
        // Half of the cores, so that logins leave the rest to other requests.
        let permits = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        Self {
            database,
            hashes: FairQueue::new(Capacity { permits, spare: 0, max_waiting: MAX_WAITING_TO_HASH }),
            uploads: FairQueue::new(UPLOADS),
            imports: FairQueue::new(IMPORTS),
            downloads: FairQueue::new(DOWNLOADS),
        }
    }

    /// Hash or check the password with `Permit::spend`.
    pub async fn hash_permit(&self, key: FairnessKey) -> Result<Permit> {
        self.database.unless_unresponsive(acquire(&self.hashes, key, HASH_TIMEOUT)).await
    }

    pub async fn hash<T: Send + 'static>(
        &self,
        key: FairnessKey,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.hash_permit(key).await?.spend(work).await
    }

    /// Hold it for as long as the file is in memory.
    pub async fn upload_permit(&self, key: FairnessKey) -> Result<Permit> {
        acquire(&self.uploads, key, FILE_TIMEOUT).await
    }

    pub async fn import_permit(&self, key: FairnessKey) -> Result<Permit> {
        acquire(&self.imports, key, FILE_TIMEOUT).await
    }

    pub async fn download_permit(&self, key: FairnessKey) -> Result<Permit> {
        acquire(&self.downloads, key, FILE_TIMEOUT).await
    }
}

async fn acquire(queue: &FairQueue, key: FairnessKey, limit: Duration) -> Result<Permit> {
    timeout(limit, queue.acquire(key)).await.map_err(|_| Error::Busy)?
}
