//! Recommendations, eligibility and party suggestions.

use super::{
    Db, Error, Page, Result, Window,
    access::{Confidant, Master, Player},
};
use crate::{
    rules::{
        ids::QuestId,
        party::Member,
        quest::Quest,
        refusal::Refusal,
        suggestion::{CANDIDATES_PER_POWER, best_parties},
        taking::{Mode, Taker},
    },
    store,
};

pub struct Recommended {
    pub quests: Page<Quest>,
    /// How many would share each reward.
    pub hunters: i64,
    pub blocked_by: Option<Refusal>,
}

pub struct Recommendations {
    pub solo: Recommended,
    pub party: Option<Recommended>,
}

fn taker(db: &mut Db, who: &Confidant) -> Result<Taker> {
    store::progress::taker(db, who.guild, who.hunter())?.ok_or_else(|| Error::not_found("hunter", who.hunter()))
}

fn recommend(db: &mut Db, who: &Confidant, taker: &Taker, mode: Mode, window: Window) -> Result<Recommended> {
    let (quests, blocked_by) = match taker.recommended_ranks(mode, who.rules()) {
        Ok(ranks) => (store::quest_list::best_paid(db, who.guild, &ranks, window)?, None),
        Err(reason) => (Page::default(), Some(reason)),
    };
    Ok(Recommended { quests, hunters: taker.team(mode).map_or(1, |team| team.hunters), blocked_by })
}

pub fn recommendations(db: &mut Db, who: &Confidant, window: Window) -> Result<Recommendations> {
    let taker = taker(db, who)?;
    let solo = recommend(db, who, &taker, Mode::Solo, window)?;
    let party = taker.party.as_ref().map(|_| recommend(db, who, &taker, Mode::Party, window)).transpose()?;
    Ok(Recommendations { solo, party })
}

pub fn recommended(db: &mut Db, who: &Confidant, mode: Mode, window: Window) -> Result<Recommended> {
    let taker = taker(db, who)?;
    recommend(db, who, &taker, mode, window)
}

/// The reasons against taking the quest solo, and with the party.
pub fn eligibility(db: &mut Db, player: &Player, id: QuestId) -> Result<[Vec<Refusal>; 2]> {
    let scene = store::progress::with_taker(db, player.guild, player.user, id)?;
    let scene = scene.ok_or_else(|| Error::not_found("quest", id))?;
    Ok([Mode::Solo, Mode::Party].map(|mode| scene.people.reasons_against(&scene.quest, mode, player.rules())))
}

pub fn party_suggestions(db: &mut Db, master: &Master, id: QuestId) -> Result<(Quest, Vec<Vec<Member>>)> {
    let rules = master.rules();
    let quest = store::quest::find(db, master.guild, id)?.ok_or_else(|| Error::not_found("quest", id))?;
    let powers = rules.hunter_power.of(rules.party.min_member_rank).min..=rules.hunter_power.s.max;
    let candidates = store::party::free_hunters(db, master.guild, powers, CANDIDATES_PER_POWER)?;
    let parties = best_parties(candidates, quest.rank(), rules);
    Ok((quest, parties))
}
