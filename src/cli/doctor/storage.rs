//! Checks of the database, its disk and its backups.

use std::path::Path;

use chrono::Utc;
use indicatif::HumanBytes;
use nix::sys::statvfs::statvfs;

use super::finding::{Finding, time};
use crate::{
    cli::database::{Database, DatabaseArgs},
    service::{
        Db,
        backup::folder::OVERDUE_AFTER,
        inspection::{self, DatabaseFacts},
        startup,
    },
};

/// PostgreSQL's log of writes alone may grow by about this much.
const LOW_BYTES: u64 = 1 << 30;
const FULL_BYTES: u64 = 256 << 20;

pub struct Opened {
    pub db: Db,
    pub facts: DatabaseFacts,
    /// Last, so that the connection is closed before a managed PostgreSQL stops.
    database: Database,
}

pub fn open(args: &DatabaseArgs) -> anyhow::Result<Opened> {
    let database = args.open_existing()?;
    let mut db = startup::connect(&database.url)?;
    Ok(Opened { facts: inspection::facts(&mut db)?, db, database })
}

fn size(facts: &DatabaseFacts) -> u64 {
    facts.bytes.unsigned_abs()
}

pub fn database(opened: Result<&mut Opened, &anyhow::Error>) -> Finding {
    let Opened { db, facts, .. } = match opened {
        Ok(opened) => opened,
        Err(error) => {
            let advice = "Run this as the server's user, with the server's --data-dir or DATABASE_URL.";
            return Finding::fault(format!("It does not open: {error:#}"), advice);
        }
    };
    if let Err(error) = inspection::try_writing(db) {
        let advice = "Free some disk space, or connect to the primary. After an update of PostgreSQL, restart it.";
        return Finding::fault(format!("It takes no writes: {error:#}"), advice);
    }
    if facts.has_pending_migrations {
        return Finding::warning("Its schema is older than this program.", "Restart the server, which upgrades it.");
    }
    if !facts.has_guild {
        let advice = "Open the set-up link that the server printed. A restart prints a new one.";
        return Finding::warning("It has no guild yet.", advice);
    }
    Finding::fine(format!("PostgreSQL {} takes writes, and holds {}.", facts.version, HumanBytes(size(facts))))
}

pub fn disk(data_dir: Option<&Path>, opened: Option<&Opened>) -> Finding {
    let Some(folder) = data_dir else {
        return Finding::skipped("The database is not Guildhall's own, so watch its disk where it runs.");
    };
    let Some(disk) = folder.ancestors().find_map(|folder| statvfs(folder).ok()) else {
        return Finding::skipped("The data folder cannot be read.");
    };
    let free = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
    judge_space(folder, free.try_into().unwrap_or(u64::MAX), opened.map_or(0, |opened| size(&opened.facts)))
}

fn judge_space(folder: &Path, free: u64, database: u64) -> Finding {
    let text = format!("{} is free for {}.", HumanBytes(free), folder.display());
    let advice = "Delete files or enlarge the disk. On a full one, nobody can play and no backup is written.";
    match free {
        ..FULL_BYTES => Finding::fault(format!("Only {text}"), advice),
        // A backup or an upgrade may need as much again as the database.
        _ if free < LOW_BYTES.max(database) => Finding::warning(format!("Only {text}"), advice),
        _ => Finding::fine(text),
    }
}

pub fn backups(Opened { db, facts, database }: &mut Opened) -> Finding {
    let Some(folder) = &database.backups else {
        return Finding::warning(
            "Automatic backups are off.",
            "Set --backup-dir, unless something else makes backups.",
        );
    };
    let place = folder.path().display();
    let advice = "The server tries at its start and every hour. See that it runs, and read its log.";
    match folder.check_writable().and_then(|()| folder.newest(db)) {
        Err(error) => Finding::fault(
            format!("They fail: {error:#}"),
            "Make room there and let the server's user write to it, or choose another --backup-dir.",
        ),
        Ok(None) if !facts.has_guild => Finding::skipped("There is no guild to back up yet."),
        Ok(None) => Finding::warning(format!("There is none in {place} yet."), advice),
        Ok(Some(newest)) if Utc::now() - newest > OVERDUE_AFTER => {
            Finding::fault(format!("The newest in {place} is from {}.", time(newest)), advice)
        }
        Ok(Some(newest)) => Finding::fine(format!("The newest in {place} is from {}.", time(newest))),
    }
}

#[cfg(test)]
mod tests {
    use super::{super::finding::Level::*, *};

    #[test]
    fn a_disk_needs_a_gibibyte_and_room_for_a_copy_of_the_database() {
        const MIB: u64 = 1 << 20;
        for (free, database, level) in [
            (255, 9, Fault),
            (256, 9, Warning),
            (1023, 9, Warning),
            (1024, 9, Fine),
            (4999, 5000, Warning),
            (5000, 5000, Fine),
        ] {
            assert_eq!(judge_space(Path::new("/"), free * MIB, database * MIB).level, level, "{free} for {database}");
        }
    }
}
