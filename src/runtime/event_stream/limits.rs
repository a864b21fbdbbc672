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

const MAX_STREAMS: usize = 10_000;
/// The last slots are only for guilds with fewer than `MAX_PER_HOLDER` streams.
const KEPT_FOR_SMALL_GUILDS: usize = 1_000;
const MAX_PER_HOLDER: usize = 128;

#[derive(Clone, Copy, PartialEq)]
struct Holder {
    guild: GuildId,
    /// A user with all their sign-ins, or a key.
    sender: Member,
    /// A game server's key counts separately for each hunter whom it acts as.
    hunter: Option<UserId>,
}

#[derive(Default)]
pub struct OpenStreams(Arc<Mutex<Vec<Holder>>>);

/// Dropping it makes room for another stream.
pub struct StreamSlot(Arc<Mutex<Vec<Holder>>>, Holder);

impl OpenStreams {
    pub fn take(&self, caller: &Caller) -> Result<StreamSlot> {
        let hunter = caller.own_hunter().filter(|_| caller.is_api_key());
        self.take_as(Holder { guild: caller.guild, sender: caller.fairness_key().member, hunter })
    }

    fn take_as(&self, holder: Holder) -> Result<StreamSlot> {
        let mut open = self.0.lock();
        if open.iter().filter(|other| **other == holder).count() >= MAX_PER_HOLDER {
            let detail = format!("This user or key already has {MAX_PER_HOLDER} streams open. Close one first.");
            return Err(Code::RateLimited.because(detail).into());
        }
        let is_small = open.iter().filter(|other| other.guild == holder.guild).count() < MAX_PER_HOLDER;
        if open.len() >= MAX_STREAMS - if is_small { 0 } else { KEPT_FOR_SMALL_GUILDS } {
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
    fn one_guild_cannot_take_the_last_streams() {
        let holder = |guild, id| Holder { guild: GuildId(guild), sender: Member::User(UserId(id)), hunter: None };
        let streams = OpenStreams(Arc::new(Mutex::new((1..9_000).map(|id| holder(1, id)).collect())));
        let _last = streams.take_as(holder(1, 0)).unwrap();
        assert!(matches!(streams.take_as(holder(1, 0)), Err(Error::Busy)));

        streams.0.lock().extend((1..1_000).map(|id| holder(id + 2, -id)));
        let _very_last = streams.take_as(holder(2, 0)).unwrap();
        assert!(matches!(streams.take_as(holder(2, 0)), Err(Error::Busy)));
    }
}
