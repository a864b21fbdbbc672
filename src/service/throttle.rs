//! Guesses, of passwords or of invitations' codes: ten failures a minute from one address at one thing.

use std::net::IpAddr;

use super::{Db, Error, Result, secret, write::write};
use crate::store;

const MAX_FAILURES_A_MINUTE: i64 = 10;

pub struct Guesser([u8; 32]);

impl Guesser {
    /// Refuses one who has failed too often, before any costly work is done for them.
    pub fn admit(db: &mut Db, address: IpAddr, target: &str) -> Result<Self> {
        // One IPv6 client has a whole /64 to choose from.
        let client = match address.to_canonical() {
            IpAddr::V6(address) => (address.to_bits() >> 64).to_string(),
            address => address.to_string(),
        };
        let guesser = Self(secret::hash(&format!("{client}\n{target}")));
        guesser.check(db).map(|()| guesser)
    }

    fn check(&self, db: &mut Db) -> Result<()> {
        let blocked = store::throttle::seconds_blocked(db, &self.0, MAX_FAILURES_A_MINUTE)?;
        blocked.map_or(Ok(()), |seconds| Err(Error::Throttled { seconds: seconds.max(1) }))
    }

    /// Runs `guess` in a transaction, and counts a `None` as a failure.
    pub fn judge<T>(&self, db: &mut Db, mut guess: impl FnMut(&mut Db) -> Result<Option<T>>) -> Result<Option<T>> {
        write(db, |db| {
            // Guesses sent together all passed the first check, so each is counted before it gets its answer.
            store::throttle::lock(db, &self.0)?;
            self.check(db)?;
            let found = guess(db)?;
            if found.is_none() {
                store::throttle::record_failure(db, &self.0)?;
            }
            Ok(found)
        })
    }
}
