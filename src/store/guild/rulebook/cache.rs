//! The in-memory cache of rulebook editions: each guild's latest, and a fixed number of earlier ones.

use std::{
    collections::{HashMap, VecDeque},
    sync::LazyLock,
};

use parking_lot::RwLock;

use crate::domain::{
    guild::rulebook::{CLASSIC, Rulebook, Rules},
    types::ids::GuildId,
};

/// For all guilds together. An earlier edition is needed only by quests posted or taken under it.
const MAX_EARLIER: usize = 1024;

static CACHE: LazyLock<RwLock<Cache>> = LazyLock::new(RwLock::default);

#[derive(Default)]
struct Cache {
    latest: HashMap<GuildId, Rules>,
    earlier: HashMap<(GuildId, i64), Rules>,
    /// The keys of `earlier`, oldest first.
    order: VecDeque<(GuildId, i64)>,
}

impl Cache {
    fn get(&self, guild: GuildId, number: i64) -> Option<Rules> {
        let latest = self.latest.get(&guild).filter(|rules| rules.number == number);
        latest.or_else(|| self.earlier.get(&(guild, number))).cloned()
    }

    fn insert(&mut self, guild: GuildId, number: i64, book: Rulebook) -> Rules {
        if let Some(rules) = self.get(guild, number) {
            return rules;
        }
        let rules = Rules::new(number, book);
        if self.latest.get(&guild).is_none_or(|latest| latest.number < number) {
            self.latest.insert(guild, rules.clone());
            return rules;
        }
        self.earlier.insert((guild, number), rules.clone());
        self.order.push_back((guild, number));
        if self.order.len() > MAX_EARLIER
            && let Some(oldest) = self.order.pop_front()
        {
            self.earlier.remove(&oldest);
        }
        rules
    }
}

pub fn get(guild: GuildId, number: i64) -> Option<Rules> {
    if number == CLASSIC.number { Some(CLASSIC.clone()) } else { CACHE.read().get(guild, number) }
}

pub(super) fn insert(guild: GuildId, number: i64, book: Rulebook) -> Rules {
    CACHE.write().insert(guild, number, book)
}

/// In another epoch, the same number may name another rulebook.
pub fn clear() {
    *CACHE.write() = Cache::default();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::guild::rulebook::Preset;

    #[test]
    fn it_keeps_the_latest_edition_of_each_guild_and_a_fixed_number_of_earlier_ones() {
        let mut cache = Cache::default();
        let guild = GuildId(1);
        for number in 1..=2000 {
            cache.insert(guild, number, Preset::Classic.rulebook());
        }
        assert_eq!((cache.latest.len(), cache.earlier.len()), (1, 0));

        for number in 1..2000 {
            cache.insert(guild, number, Preset::Classic.rulebook());
        }
        assert_eq!(cache.earlier.len(), MAX_EARLIER);
        assert_eq!([1, 1999, 2000].map(|number| cache.get(guild, number).is_some()), [false, true, true]);
        assert!(cache.get(GuildId(2), 2000).is_none());
    }
}
