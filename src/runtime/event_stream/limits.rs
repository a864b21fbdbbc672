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
/// The last of them are for guilds that have no more than one user may.
const KEPT_FOR_SMALL_GUILDS: usize = 1_000;
const MAX_OF_A_HOLDER: usize = 128;

#[derive(Clone, Copy, PartialEq)]
struct Holder {
    guild: GuildId,
    /// A user with all their sign-ins, or a key.
    sender: Member,
    /// A game server's key counts anew for each hunter whom it acts as.
    hunter: Option<UserId>,
}

#[derive(Default)]
pub struct Seats(Arc<Mutex<Vec<Holder>>>);

/// Dropping it makes room for another stream.
pub struct Seat(Arc<Mutex<Vec<Holder>>>, Holder);

impl Seats {
    pub fn take(&self, caller: &Caller) -> Result<Seat> {
        let hunter = caller.own_hunter().filter(|_| caller.is_api_key());
        self.take_as(Holder { guild: caller.guild, sender: caller.fairness_key().member, hunter })
    }

    fn take_as(&self, holder: Holder) -> Result<Seat> {
        let mut seated = self.0.lock();
        if seated.iter().filter(|other| **other == holder).count() >= MAX_OF_A_HOLDER {
            let detail = format!("This user or key already has {MAX_OF_A_HOLDER} streams open. Close one first.");
            return Err(Code::RateLimited.because(detail).into());
        }
        let is_small = seated.iter().filter(|other| other.guild == holder.guild).count() < MAX_OF_A_HOLDER;
        if seated.len() >= MAX_STREAMS - if is_small { 0 } else { KEPT_FOR_SMALL_GUILDS } {
            return Err(Error::Busy);
        }
        seated.push(holder);
        Ok(Seat(self.0.clone(), holder))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut seated = self.0.lock();
        if let Some(place) = seated.iter().rposition(|holder| *holder == self.1) {
            seated.swap_remove(place);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_guild_cannot_take_the_last_streams() {
        let holder = |guild, id| Holder { guild: GuildId(guild), sender: Member::User(UserId(id)), hunter: None };
        let seats = Seats(Arc::new(Mutex::new((1..9_000).map(|id| holder(1, id)).collect())));
        let _last = seats.take_as(holder(1, 0)).unwrap();
        assert!(matches!(seats.take_as(holder(1, 0)), Err(Error::Busy)));

        seats.0.lock().extend((1..1_000).map(|id| holder(id + 2, -id)));
        let _very_last = seats.take_as(holder(2, 0)).unwrap();
        assert!(matches!(seats.take_as(holder(2, 0)), Err(Error::Busy)));
    }
}
