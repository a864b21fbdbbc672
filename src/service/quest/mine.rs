//! Where a hunter stands with repeatable quests.

use std::collections::BTreeMap;

use super::streak;
use crate::{
    domain::{
        quest::{Quest, eligibility::Candidate, mine::Mine},
        types::ids::{GuildId, QuestId, UserId},
    },
    service::{Db, Order, Result, Window, auth::access::Caller},
    store,
};

/// An entry for each repeatable quest.
pub type MineByQuest = BTreeMap<QuestId, Mine>;

/// It is empty, at the cost of no query, without a hunter or a repeatable quest.
pub fn load<'a>(
    db: &mut Db,
    caller: &Caller,
    hunter: Option<UserId>,
    quests: impl Iterator<Item = &'a Quest> + Clone,
) -> Result<MineByQuest> {
    let Some(hunter) = hunter.filter(|_| quests.clone().any(Quest::is_repeatable)) else { return Ok(BTreeMap::new()) };
    let (guild, rules) = (caller.guild, caller.rules());
    let found = store::quest::lifecycle::load_candidates(db, guild, rules, &[hunter])?.pop().flatten();
    let Some((mut candidate, _)) = found else { return Ok(BTreeMap::new()) };
    candidate.history = store::quest::conditions::history(db, guild, rules, &[hunter], None)?;
    of_candidate(db, guild, &candidate, quests)
}

/// For a candidate whose whole history is loaded.
pub(super) fn of_candidate<'a>(
    db: &mut Db,
    guild: GuildId,
    candidate: &Candidate,
    quests: impl Iterator<Item = &'a Quest>,
) -> Result<MineByQuest> {
    let Candidate { id: hunter, ref history, ref rules, .. } = *candidate;
    let quests = Vec::from_iter(quests.filter(|quest| quest.is_repeatable()));
    let mut held = Vec::new();
    if quests.iter().any(|quest| history.holds_run(hunter, quest.id)) {
        let party = candidate.party.as_ref().map(|party| party.id);
        let all = Window { limit: u16::MAX, after: None };
        held = store::quest::list::held(db, guild, rules, Some(hunter), party, Order::Asc, all)?.items;
    }
    let mut tallies = Vec::new();
    if quests.iter().any(|quest| quest.options().automatic) {
        tallies = store::quest::counter::tallies(db, guild, hunter)?;
    }
    let streaks = streak::current(db, guild, hunter, &quests, history)?;
    let mine = |quest: &Quest| {
        Some((quest.id, candidate.mine(quest, &held, &tallies, streaks.get(&quest.id).copied().unwrap_or_default())?))
    };
    Ok(quests.into_iter().filter_map(mine).collect())
}
