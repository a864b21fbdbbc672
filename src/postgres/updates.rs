//! Notices when the system replaces PostgreSQL's programs. The running server cannot load the new version's libraries.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant, SystemTime};

use super::{
    binaries::{Binaries, Sources},
    postmaster::Launcher,
};

/// Lets a package manager put the other files in place, and paces the search for programs that work.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// Tells one `postgres` file from another. `None` if it is gone.
type Stamp = Option<(u64, u64, SystemTime)>;

fn stamp(binaries: &Binaries) -> Stamp {
    let file = fs::metadata(binaries.folder.join("postgres")).ok()?;
    Some((file.ino(), file.len(), file.modified().ok()?))
}

pub struct UpdateWatch {
    in_use: Stamp,
    latest: Stamp,
    quiet_since: Instant,
    has_warned: bool,
}

impl UpdateWatch {
    /// Made before the programs are started, so that no update is missed.
    pub fn new(binaries: &Binaries) -> Self {
        let in_use = stamp(binaries);
        Self { in_use, latest: in_use, quiet_since: Instant::now(), has_warned: false }
    }

    /// The programs to change to, once the launcher's have been replaced by some that run. They may be in another
    /// folder, as Homebrew's are.
    pub fn replacement(&mut self, launcher: &Launcher) -> Option<Binaries> {
        let found = stamp(&launcher.binaries);
        if found != self.latest {
            (self.latest, self.quiet_since) = (found, Instant::now());
        }
        if found == self.in_use || self.quiet_since.elapsed() < SETTLING_TIME {
            return None;
        }
        self.quiet_since = Instant::now();
        let installed = Sources { mirror: None, ..Sources::from_environment() };
        match launcher.folder.major_version().and_then(|version| installed.find(version.as_deref(), &launcher.account))
        {
            Ok(binaries) => {
                *self = Self::new(&binaries);
                Some(binaries)
            }
            Err(error) => {
                if !std::mem::replace(&mut self.has_warned, true) {
                    tracing::warn!("PostgreSQL's programs have changed, but it cannot be restarted yet: {error:#}");
                }
                None
            }
        }
    }
}
