//! The names of automatic backups, when the next is due, and which are kept.

use std::collections::BTreeMap;

use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, Utc};

const DAILY: usize = 7;
const WEEKLY: usize = 4;
const BEFORE_UPGRADES: usize = 3;

/// How far apart the clocks of servers that share a folder may be.
const CLOCK_TOLERANCE: TimeDelta = TimeDelta::hours(1);
const TIME_FORMAT: &str = "%Y-%m-%dT%H%M%SZ";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BackupKind {
    Scheduled,
    BeforeUpgrade,
}

/// Its time is in its name, since copying a file can change the file's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Backup {
    pub taken_at: DateTime<Utc>,
    pub kind: BackupKind,
}

impl Backup {
    pub fn file_name(self, database_id: &str) -> String {
        let note = match self.kind {
            BackupKind::Scheduled => "",
            BackupKind::BeforeUpgrade => "-before-upgrade",
        };
        format!("guildhall-{}-{database_id}{note}.backup", self.taken_at.format(TIME_FORMAT))
    }

    /// Of the database that an automatic backup is of.
    pub fn database_id_in(name: &str) -> Option<&str> {
        let (_, rest) = NaiveDateTime::parse_and_remainder(name.strip_prefix("guildhall-")?, TIME_FORMAT).ok()?;
        rest.strip_prefix('-')?.get(..8).filter(|id| id.bytes().all(|digit| digit.is_ascii_hexdigit()))
    }

    /// `None` for any file but an automatic backup of this database. One from the future is left alone too: after a
    /// wrong clock, it would put off every later backup.
    pub fn named(name: &str, database_id: &str, now: DateTime<Utc>) -> Option<Self> {
        let (time, _) = NaiveDateTime::parse_and_remainder(name.strip_prefix("guildhall-")?, TIME_FORMAT).ok()?;
        [BackupKind::Scheduled, BackupKind::BeforeUpgrade]
            .map(|kind| Self { taken_at: time.and_utc(), kind })
            .into_iter()
            .find(|backup| backup.file_name(database_id) == name && backup.taken_at <= now + CLOCK_TOLERANCE)
    }
}

pub fn is_due(newest: Option<DateTime<Utc>>, now: DateTime<Utc>) -> bool {
    newest.is_none_or(|newest| now - newest > TimeDelta::days(1))
}

/// Those to delete. It counts backups and not days, so a long pause costs none.
pub fn surplus(mut backups: Vec<Backup>) -> Vec<Backup> {
    backups.sort_by(|first, second| second.cmp(first));
    let newest_first = |kind| backups.iter().copied().filter(move |backup| backup.kind == kind);

    let mut kept: Vec<_> = newest_first(BackupKind::Scheduled).take(DAILY).collect();
    // A later entry replaces an earlier one, which leaves each week's oldest.
    let weeks: BTreeMap<_, _> =
        newest_first(BackupKind::Scheduled).skip(DAILY).map(|backup| (backup.taken_at.iso_week(), backup)).collect();
    kept.extend(weeks.into_values().rev().take(WEEKLY));

    // What has been erased must not live on in a backup from before an upgrade.
    let oldest = kept.get(DAILY + WEEKLY - 1).copied();
    let is_recent = |backup: &Backup| oldest.is_none_or(|oldest| *backup > oldest);
    kept.extend(newest_first(BackupKind::BeforeUpgrade).take(BEFORE_UPGRADES).filter(is_recent));

    backups.retain(|backup| !kept.contains(backup));
    backups
}

/// Whether another copy of the database has taken no backup in all the weeks that this one's cover. It is then no longer
/// in use, and its backups would only keep what has been erased since.
pub fn are_superseded(others: &[Backup], own: &[Backup]) -> bool {
    let newest = others.iter().max();
    own.iter().filter(|backup| backup.kind == BackupKind::Scheduled && Some(*backup) > newest).count() >= DAILY + WEEKLY
}

#[cfg(test)]
mod tests {
    use super::{BackupKind::*, *};

    /// Day 0 is a Monday.
    fn on(day: i64, kind: BackupKind) -> Backup {
        Backup { taken_at: "2026-01-05T03:00:00Z".parse::<DateTime<Utc>>().unwrap() + TimeDelta::days(day), kind }
    }

    /// What is left when each is written in turn, and the surplus deleted.
    fn left_of(written: impl IntoIterator<Item = Backup>) -> Vec<Backup> {
        written.into_iter().fold(Vec::new(), |mut folder, backup| {
            folder.push(backup);
            let surplus = surplus(folder.clone());
            folder.retain(|backup| !surplus.contains(backup));
            folder
        })
    }

    fn scheduled(days: impl IntoIterator<Item = i64>) -> Vec<Backup> {
        days.into_iter().map(|day| on(day, Scheduled)).collect()
    }

    #[test]
    fn seven_daily_and_four_weekly_backups_are_kept() {
        for (written, left) in [
            (scheduled(0..8), scheduled(0..8)),
            (scheduled(0..9), scheduled([0, 2, 3, 4, 5, 6, 7, 8])),
            (scheduled(0..35), scheduled([0, 7, 14, 21, 28, 29, 30, 31, 32, 33, 34])),
            (scheduled(0..36), scheduled([7, 14, 21, 28, 29, 30, 31, 32, 33, 34, 35])),
            (scheduled((0..7).chain([900])), scheduled((0..7).chain([900]))),
        ] {
            assert_eq!(left_of(written), left);
        }
    }

    #[test]
    fn backups_before_upgrades_displace_no_other_and_age_out() {
        let upgrades: Vec<_> = (7..20).map(|day| on(day, BeforeUpgrade)).collect();
        assert_eq!(
            left_of([scheduled(0..7), upgrades.clone()].concat()),
            [scheduled(0..7), upgrades[10..].to_vec()].concat()
        );
        let upgrade = on(-1, BeforeUpgrade);
        for (days, is_kept) in [(28, true), (29, false)] {
            assert_eq!(left_of([vec![upgrade], scheduled(0..days)].concat()).contains(&upgrade), is_kept, "{days}");
        }
    }

    #[test]
    fn another_copys_backups_last_until_a_full_set_of_later_ones_is_kept() {
        for (others, days, superseded) in [(-9..0, 28, false), (-9..0, 29, true), (-9..30, 36, false)] {
            assert_eq!(are_superseded(&scheduled(others), &left_of(scheduled(0..days))), superseded, "{days}");
        }
    }

    #[test]
    fn a_backup_is_due_when_the_newest_is_over_a_day_old() {
        let (newest, day_later) = (on(0, Scheduled).taken_at, on(1, Scheduled).taken_at);
        assert!(!is_due(Some(newest), day_later));
        assert!(is_due(Some(newest), day_later + TimeDelta::seconds(1)));
        assert!(is_due(None, newest));
    }

    #[test]
    fn only_this_databases_own_names_are_read() {
        for (name, read) in [
            ("guildhall-2026-01-05T030000Z-0badf00d.backup", Some(on(0, Scheduled))),
            ("guildhall-2026-01-05T030000Z-0badf00d-before-upgrade.backup", Some(on(0, BeforeUpgrade))),
            ("guildhall-2026-01-05T030000Z-12345678.backup", None),
            ("guildhall-2026-01-05T030000Z-0badf00d.backup.keep", None),
            ("guildhall-2026-01-05T040001Z-0badf00d.backup", None),
            ("guildhall.backup", None),
        ] {
            assert_eq!(Backup::named(name, "0badf00d", on(0, Scheduled).taken_at), read, "{name}");
        }
    }
}
