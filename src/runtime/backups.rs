//! Takes the automatic backups, on a thread and a connection of their own, so that no request waits for one.

use std::{io, sync::Arc, thread, time::Duration};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;

use crate::service::{DatabaseUrl, backup::folder::BackupFolder, startup};

const CHECK_INTERVAL: Duration = Duration::from_secs(3600);
/// While there is no guild, so that the first backup follows the set-up at once.
const FIRST_CHECK_INTERVAL: Duration = Duration::from_secs(5);

/// As of the latest check.
#[derive(Clone, Copy, Default)]
pub struct BackupStatus {
    pub is_enabled: bool,
    pub last_success_at: Option<DateTime<Utc>>,
    pub is_failing: bool,
}

pub struct Backups(Arc<Mutex<BackupStatus>>);

impl Backups {
    /// Without a folder, backups are off. A server that stops abandons the one under way.
    pub fn start(folder: Option<BackupFolder>, url: DatabaseUrl) -> io::Result<Self> {
        let status = Arc::new(Mutex::new(BackupStatus { is_enabled: folder.is_some(), ..BackupStatus::default() }));
        if let Some(folder) = folder {
            let status = status.clone();
            thread::Builder::new().name("backups".to_owned()).spawn(move || {
                loop {
                    let result = check(&folder, &url, &status);
                    if let Err(error) = &result {
                        tracing::error!("the automatic backup failed, and is tried again in an hour: {error:#}");
                    }
                    status.lock().is_failing = result.is_err();
                    let has_no_guild = result.is_ok() && status.lock().last_success_at.is_none();
                    thread::sleep(if has_no_guild { FIRST_CHECK_INTERVAL } else { CHECK_INTERVAL });
                }
            })?;
        }
        Ok(Self(status))
    }

    pub fn status(&self) -> BackupStatus {
        *self.0.lock()
    }
}

fn check(folder: &BackupFolder, url: &DatabaseUrl, status: &Mutex<BackupStatus>) -> anyhow::Result<()> {
    let mut db = startup::connect(url)?;
    // First too, since the backup may take long, or fail.
    let before = folder.newest(&mut db)?;
    status.lock().last_success_at = before;
    folder.back_up_if_due(&mut db)?;
    let after = folder.newest(&mut db)?;
    status.lock().last_success_at = after;
    Ok(())
}
