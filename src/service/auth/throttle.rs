//! Throttles guessing of passwords and invitation codes: failures a minute from one address, per target and in total.

use std::net::IpAddr;

use super::secret;
use crate::{
    service::{Db, Error, Result, fairness::client_of, write::write},
    store::{self, auth::throttle::Failures},
};

const MAX_FAILURES_PER_TARGET: i64 = 10;
/// Enough for a school behind one address.
const MAX_FAILURES_PER_CLIENT: i64 = 100;

pub struct LoginThrottle {
    pair: [u8; 32],
    client: [u8; 32],
}

fn check(db: &mut Db, whose: Failures, limit: i64) -> Result<()> {
    let blocked = store::auth::throttle::seconds_blocked(db, whose, limit)?;
    blocked.map_or(Ok(()), |seconds| Err(Error::Throttled { what: "failed attempts", seconds: seconds.max(1) }))
}

impl LoginThrottle {
    /// Refuses a client that has failed too often, before any expensive work is done.
    pub fn admit(db: &mut Db, address: IpAddr, target: &str) -> Result<Self> {
        let client = client_of(address).to_string();
        let throttle = Self { pair: secret::hash(&format!("{client}\n{target}")), client: secret::hash(&client) };
        check(db, Failures::OfClient(&throttle.client), MAX_FAILURES_PER_CLIENT)?;
        check(db, Failures::OfPair(&throttle.pair), MAX_FAILURES_PER_TARGET).map(|()| throttle)
    }

    /// Runs `guess` in a transaction, and counts a `None` as a failure.
    pub fn attempt<T>(&self, db: &mut Db, mut guess: impl FnMut(&mut Db) -> Result<Option<T>>) -> Result<Option<T>> {
        write(db, |db| {
            // Concurrent guesses all pass the check in `admit`, so it is repeated under a lock.
            store::auth::throttle::lock(db, &self.pair)?;
            check(db, Failures::OfPair(&self.pair), MAX_FAILURES_PER_TARGET)?;
            let found = guess(db)?;
            if found.is_none() {
                store::auth::throttle::record_failure(db, &self.pair, &self.client)?;
            }
            Ok(found)
        })
    }
}
