//! Reading streaks, and paying their bonuses.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        change_set::ChangeSet,
        economy::award::GivenAward,
        event::HunterRef,
        quest::{
            Quest,
            history::History,
            payout::Settlement,
            streak::{self, Bonus},
        },
        types::{
            ids::{GuildId, QuestId, UserId},
            value::count,
        },
    },
    service::{Db, Error, Result},
    store::{
        self,
        quest::{automatic, conditions},
    },
};

/// So many of a hunter's runs are read at first. Only a longer streak needs the rest.
const RECENT_RUNS: i64 = 100;

/// A hunter's streaks in those of these quests where one lasts. If none does, it costs no query.
pub(super) fn current(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    quests: &[&Quest],
    history: &History,
) -> Result<BTreeMap<QuestId, i64>> {
    let mut unread = BTreeMap::from_iter(quests.iter().filter_map(|quest| {
        let repeat = quest.options().repeat?;
        history.streak_lasts(repeat, history.last_completion(hunter, quest.id)?).then_some((quest.id, repeat))
    }));
    let mut streaks = BTreeMap::new();
    for most in [Some(RECENT_RUNS), None] {
        if unread.is_empty() {
            break;
        }
        for (quest, takes) in automatic::takes(db, guild, hunter, unread.keys().copied().collect(), most)? {
            let Some(repeat) = unread.remove(&quest) else { continue };
            let (streak, has_no_gap) = history.streak(repeat, &takes);
            streaks.insert(quest, streak);
            unread.extend((has_no_gap && count(&takes) == RECENT_RUNS).then_some((quest, repeat)));
        }
    }
    Ok(streaks)
}

/// The bonus for a run that does not count for the hunter yet. `quest` is that run or its repeatable quest.
pub(super) fn bonus(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    quest: &Quest,
    taken_at: Option<DateTime<Utc>>,
    history: &History,
) -> Result<Option<Bonus>> {
    let Some(taken_at) = taken_at.filter(|_| !quest.options().streak_bonus.is_empty()) else { return Ok(None) };
    let repeatable = quest.run.as_ref().map_or(quest.id, |run| run.of);
    let (_, others) = automatic::takes(db, guild, hunter, vec![repeatable], None)?.pop().unzip();
    Ok(quest.bonus_for(taken_at, &others.unwrap_or_default(), history))
}

fn record(db: &mut Db, bonus: Bonus, hunter: UserId, run: &Quest) -> Result<GivenAward> {
    let id = store::economy::award::next_ids(db, &[hunter])?.1.pop();
    Ok(bonus.into_award(id.ok_or_else(|| Error::internal("an award got no id"))?, hunter, run))
}

pub(super) fn give(
    db: &mut Db,
    bonus: Bonus,
    to: HunterRef,
    changes: &mut ChangeSet,
    run: &mut Settlement,
) -> Result<()> {
    let award = record(db, bonus, to.id, &run.quest)?;
    streak::give(&award, to, &run.quest.rules, changes);
    run.awards.push(award);
    Ok(())
}

/// Adds the participants' bonuses to the changes that complete their run.
pub(super) fn give_bonuses(db: &mut Db, guild: GuildId, changes: &mut ChangeSet, run: &mut Settlement) -> Result<()> {
    if run.quest.options().streak_bonus.is_empty() {
        return Ok(());
    }
    let history = conditions::history_of_holders(db, guild, &run.quest)?;
    let hunters = run.quest.participant_ids();
    // Two runs that are approved at once must not each count a streak without the other.
    changes.add_hunters(history.version_guards(hunters.iter().copied()));
    for hunter in hunters {
        if let Some(bonus) = bonus(db, guild, hunter, &run.quest, run.quest.lifecycle.taken_at, &history)?
            && let Some(to) = store::people::hunter::hunter_ref(db, guild, hunter)?
        {
            give(db, bonus, to, changes, run)?;
        }
    }
    Ok(())
}

/// The bonuses of an amended run: those who stay keep theirs, and those who are added get what they would have got.
pub(super) fn bonuses_after(db: &mut Db, guild: GuildId, before: &Settlement, run: &Quest) -> Result<Vec<GivenAward>> {
    let going = run.participant_ids();
    let mut bonuses = Vec::from_iter(before.streak_bonuses().filter(|award| going.contains(&award.hunter)).cloned());
    if run.options().streak_bonus.is_empty() {
        return Ok(bonuses);
    }
    let history = conditions::history_of_holders(db, guild, run)?;
    for hunter in going.into_iter().filter(|hunter| before.payout_of(*hunter).is_none()) {
        if let Some(bonus) = bonus(db, guild, hunter, run, run.lifecycle.taken_at, &history)? {
            bonuses.push(record(db, bonus, hunter, run)?);
        }
    }
    Ok(bonuses)
}
