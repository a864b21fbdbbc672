//! The HTTPS certificate that all servers share, and whose turn it is to order the next.

use chrono::{DateTime, Utc};

use super::{Db, Result};
use crate::store::certificate as stored;
pub use crate::store::certificate::{CertificateKey, CertificateRow};

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;

/// The least time from the start of one order to the next. An order must end within it.
pub const MIN_RETRY_SECONDS: i64 = 2 * MINUTE;

/// Let's Encrypt allows five failed checks of a name an hour, and suspends a name that fails very often in a row.
fn retry_seconds(attempt: i64) -> i64 {
    match attempt {
        ..=1 => MIN_RETRY_SECONDS,
        2..=24 => 15 * MINUTE,
        25..=200 => HOUR,
        _ => 12 * HOUR,
    }
}

pub fn find(db: &mut Db, key: &CertificateKey) -> Result<Option<CertificateRow>> {
    Ok(stored::find(db, key)?)
}

/// The row, and whether this server is to order now. The wait for the next attempt starts at once, so that it also
/// holds for a server that crashes and restarts.
pub fn find_and_claim(db: &mut Db, key: &CertificateKey) -> Result<Option<(CertificateRow, bool)>> {
    let Some(row) = find(db, key)? else {
        stored::insert(db, key)?;
        return Ok(None);
    };
    let is_claimed = row.order_at <= row.now && stored::begin_order(db, key, retry_seconds(row.attempts + 1))?;
    Ok(Some((row, is_claimed)))
}

pub fn set_account(db: &mut Db, key: &CertificateKey, account: Option<&str>) -> Result<()> {
    Ok(stored::set_account(db, key, account)?)
}

pub fn set_challenge(db: &mut Db, key: &CertificateKey, token: &str, answer: &str) -> Result<()> {
    Ok(stored::set_challenge(db, key, token, answer)?)
}

pub fn challenge_answer(db: &mut Db, token: &str) -> Result<Option<String>> {
    Ok(stored::challenge_answer(db, token)?)
}

pub fn save(db: &mut Db, key: &CertificateKey, chain: &str, private_key: &str, renew_at: DateTime<Utc>) -> Result<()> {
    Ok(stored::save(db, key, chain, private_key, renew_at)?)
}

/// How long to wait after this attempt has failed.
pub fn seconds_after_failure(attempt: i64, is_rate_limited: bool) -> i64 {
    retry_seconds(attempt).max(if is_rate_limited { HOUR } else { 0 })
}

pub fn save_failure(db: &mut Db, key: &CertificateKey, error: &str, next_in_seconds: i64) -> Result<()> {
    Ok(stored::save_failure(db, key, error, next_in_seconds)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_hour_holds_more_than_five_attempts() {
        let waits: Vec<_> = (1..400).map(retry_seconds).collect();
        assert!(waits.windows(5).all(|five| five.iter().sum::<i64>() > HOUR));
    }

    #[test]
    fn the_wait_grows_and_is_an_hour_or_more_at_a_rate_limit() {
        for (attempt, is_rate_limited, minutes) in [
            (1, false, 2),
            (2, false, 15),
            (24, false, 15),
            (25, false, 60),
            (200, false, 60),
            (201, false, 720),
            (1, true, 60),
            (201, true, 720),
        ] {
            assert_eq!(seconds_after_failure(attempt, is_rate_limited), minutes * MINUTE, "attempt {attempt}");
        }
    }
}
