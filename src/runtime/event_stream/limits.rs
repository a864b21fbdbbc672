//! How many streams may be open: for one user or key, for one guild and in all.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::{
    domain::{
        error::Code,
        types::ids::{GuildId, UserId},
    },
    service::{Error, Result, auth::access::Caller, fairness::Member},
};

// The last streams are reserved in tiers, so that no group of callers can lock out one of a higher tier.
const LIMIT_FOR_ANYONE: usize = 9_000;
const LIMIT_FOR_A_FIRST_STREAM: usize = 9_500;
const LIMIT_FOR_MASTER_OR_KEY: usize = 9_750;
/// A guild is small while it has fewer streams than one holder may.
const LIMIT_FOR_A_SMALL_GUILD: usize = 10_000;
const MAX_PER_HOLDER: usize = 128;

#[derive(Clone, Copy, PartialEq)]
struct Holder {
    guild: GuildId,
    /// A user with all their sign-ins, or an API key.
    sender: Member,
    /// An API key is counted separately for each hunter whom it acts as.
    hunter: Option<UserId>,
}

#[derive(Default)]
pub struct OpenStreams(Arc<Mutex<Vec<Holder>>>);

/// Dropping it makes room for another stream.
pub struct StreamSlot(Arc<Mutex<Vec<Holder>>>, Holder);

impl OpenStreams {
    pub fn take(&self, caller: &Caller) -> Result<StreamSlot> {
        let hunter = caller.own_hunter().filter(|_| caller.is_api_key());
        let holder = Holder { guild: caller.guild, sender: caller.fairness_key().member, hunter };
        self.take_as(holder, caller.own_hunter().is_none())
    }

    fn take_as(&self, holder: Holder, is_master_or_key: bool) -> Result<StreamSlot> {
        let mut open = self.0.lock();
        let of_holder = open.iter().filter(|other| **other == holder).count();
        if of_holder >= MAX_PER_HOLDER {
            let detail = format!("This user or key already has {MAX_PER_HOLDER} streams open. Close one first.");
            return Err(Code::RateLimited.because(detail).into());
        }
        let limit = if open.iter().filter(|other| other.guild == holder.guild).count() < MAX_PER_HOLDER {
            LIMIT_FOR_A_SMALL_GUILD
        } else if is_master_or_key {
            LIMIT_FOR_MASTER_OR_KEY
        } else if of_holder == 0 {
            LIMIT_FOR_A_FIRST_STREAM
        } else {
            LIMIT_FOR_ANYONE
        };
        if open.len() >= limit {
            return Err(Error::Busy);
        }
        open.push(holder);
        Ok(StreamSlot(self.0.clone(), holder))
    }
}

impl Drop for StreamSlot {
    fn drop(&mut self) {
        let mut open = self.0.lock();
        if let Some(index) = open.iter().rposition(|holder| *holder == self.1) {
            open.swap_remove(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_streams_are_reserved_for_first_streams_the_guild_master_and_small_guilds() {
        let holder = |guild, id| Holder { guild: GuildId(guild), sender: Member::User(UserId(id)), hunter: None };
        let table = [
            ("a hunter who has a stream", holder(1, 1), false, 9_000),
            ("a hunter who has none", holder(1, 0), false, 9_500),
            ("the Guild Master or a key", holder(1, 1), true, 9_750),
            ("a hunter of another guild", holder(2, 0), false, 10_000),
        ];
        for (who, caller, is_master_or_key, limit) in table {
            let limits = OpenStreams(Arc::new(Mutex::new((1..limit).map(|id| holder(1, id)).collect())));
            assert!(limits.take_as(caller, is_master_or_key).is_ok(), "{who}");

            limits.0.lock().push(holder(1, limit));
            assert!(matches!(limits.take_as(caller, is_master_or_key), Err(Error::Busy)), "{who}");
        }
    }
}
