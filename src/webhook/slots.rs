//! Shares a server's delivery slots among guilds. A slot is a thread and a socket, which a receiver that hangs holds for
//! ten seconds.
//!
//! Each guild has one slot of its own, for those of its webhooks that are not known to be slow. Its other deliveries
//! wait for one of the shared slots, which go to the guild that holds the fewest, and then to the one served longest ago.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use crate::{
    domain::types::ids::{GuildId, WebhookId},
    service::webhook::delivery::Behind,
};

const OWN_SLOTS: usize = 384;
const SHARED_SLOTS: usize = 128;

/// A delivery begins no send after its first second, so a longer one has waited for its receiver.
const SLOW: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Slots {
    own: HashMap<GuildId, WebhookId>,
    shared: HashMap<WebhookId, GuildId>,
    slow: HashSet<WebhookId>,
    /// When each webhook that is behind last got a slot, as a count of the slots given.
    last_turns: HashMap<WebhookId, u64>,
    turn: u64,
}

impl Slots {
    /// Gives the webhooks that are to start a delivery now.
    pub fn assign(&mut self, behind: &[Behind]) -> Vec<(GuildId, WebhookId)> {
        let listed: HashSet<_> = behind.iter().map(|webhook| webhook.id).collect();
        self.slow.retain(|id| listed.contains(id));
        self.last_turns.retain(|id, _| listed.contains(id));

        let mut chosen = Vec::new();
        for (guild, id) in self.in_fair_order(behind) {
            if self.own.len() < OWN_SLOTS && !self.own.contains_key(&guild) && !self.slow.contains(&id) {
                self.own.insert(guild, id);
            } else if self.shared.len() < SHARED_SLOTS {
                self.shared.insert(id, guild);
            } else {
                continue;
            }
            self.turn += 1;
            self.last_turns.insert(id, self.turn);
            chosen.push((guild, id));
        }
        chosen
    }

    /// Those that are due and have no slot.
    fn in_fair_order(&self, behind: &[Behind]) -> Vec<(GuildId, WebhookId)> {
        let last_turn = |id| self.last_turns.get(&id).copied().unwrap_or(0);
        let (mut held, mut guild_turns) = (HashMap::<GuildId, usize>::new(), HashMap::<GuildId, u64>::new());
        let mut waiting = Vec::new();
        for &Behind { guild, id, wait } in behind {
            let latest = guild_turns.entry(guild).or_default();
            *latest = last_turn(id).max(*latest);
            if self.own.get(&guild) == Some(&id) || self.shared.contains_key(&id) {
                *held.entry(guild).or_default() += 1;
            } else if wait.is_zero() {
                waiting.push((guild, id));
            }
        }
        waiting.sort_by_key(|(_, id)| last_turn(*id));
        waiting.sort_by_cached_key(|(guild, _)| {
            let would_hold = held.entry(*guild).or_default();
            *would_hold += 1;
            (*would_hold, guild_turns.get(guild).copied())
        });
        waiting
    }

    /// `took` is how long its receiver kept it.
    pub fn release(&mut self, id: WebhookId, took: Duration) {
        self.own.retain(|_, holder| *holder != id);
        self.shared.remove(&id);
        if took >= SLOW {
            self.slow.insert(id);
        } else {
            self.slow.remove(&id);
        }
    }

    pub fn are_all_free(&self) -> bool {
        self.own.is_empty() && self.shared.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(guilds: std::ops::Range<i64>, each: i64) -> Vec<Behind> {
        let webhook = |guild, n| Behind { guild: GuildId(guild), id: WebhookId(guild * 10 + n), wait: Duration::ZERO };
        guilds.flat_map(|guild| (0..each).map(move |n| webhook(guild, n))).collect()
    }

    /// One round in which every receiver hangs.
    fn time_out(slots: &mut Slots, behind: &[Behind]) -> Vec<(GuildId, WebhookId)> {
        let chosen = slots.assign(behind);
        chosen.iter().for_each(|(_, id)| slots.release(*id, Duration::from_secs(10)));
        chosen
    }

    #[test]
    fn a_guild_has_a_slot_at_once_while_hundreds_of_others_hold_all_that_they_may() {
        let mut slots = Slots::default();
        assert_eq!(slots.assign(&due(0..300, 10)).len(), 300 + SHARED_SLOTS);
        assert_eq!(slots.assign(&due(0..301, 10)), [(GuildId(300), WebhookId(3000))]);
    }

    #[test]
    fn slow_webhooks_leave_the_guilds_own_slots_free_however_many_they_are() {
        let (mut slots, hanging) = (Slots::default(), due(0..2000, 1));
        while time_out(&mut slots, &hanging).len() > SHARED_SLOTS {}
        assert_eq!(slots.assign(&hanging).len(), SHARED_SLOTS);
        assert_eq!(slots.assign(&due(0..2001, 1)), [(GuildId(2000), WebhookId(20000))]);
    }

    #[test]
    fn the_shared_slots_go_round_the_guilds_whatever_their_number_of_webhooks() {
        let mut slots = Slots::default();
        let hanging: Vec<_> = due(0..128, 10).into_iter().chain(due(128..256, 1)).collect();
        while time_out(&mut slots, &hanging).len() > SHARED_SLOTS {}
        let served = [(); 2].map(|()| time_out(&mut slots, &hanging)).concat();
        assert_eq!(served.iter().map(|(guild, _)| guild).collect::<HashSet<_>>().len(), 256);
    }
}
