//! Recommendations, eligibility and party suggestions.

use super::{
    Db, Error, Page, Result, Window,
    access::{Caller, Confidant, May, Player, need::Read},
    progress::cue,
};
use crate::{
    rules::{
        hunter::Named,
        ids::{QuestId, UserId},
        party::Member,
        quest::Quest,
        refusal::Refusal,
        rulebook::Rank,
        suggestion::{Sample, best_parties},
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

/// Also gives the ranks of earlier editions that are on the board.
pub(super) fn taker(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<(Taker, Vec<Rank>)> {
    let (taker, earlier) = store::progress::taker(db, caller.guild, caller.rules(), hunter)?
        .ok_or_else(|| Error::not_found("hunter", hunter))?;
    Ok((Taker { is_listening: caller.speaks_to(hunter), ..taker }, earlier))
}

/// A list for each mode, and whether the hunter is in a party.
fn recommend<const N: usize>(
    db: &mut Db,
    who: &Confidant<Read>,
    modes: [Mode; N],
    window: Window,
) -> Result<([Recommended; N], bool)> {
    let (taker, earlier) = taker(db, who, who.hunter())?;
    let reach = modes.map(|mode| (mode, taker.recommended_ranks(mode, &earlier)));
    let wanted = |rank: &Rank| reach.iter().any(|(_, ranks)| ranks.as_ref().is_ok_and(|ranks| ranks.contains(rank)));
    let best = store::quest_list::best_paid(
        db,
        who.guild,
        who.rules(),
        who.rules().all_ranks().chain(earlier).filter(wanted).collect(),
        window,
    )?;
    let lists = reach.map(|(mode, ranks)| Recommended {
        quests: best.page_of(ranks.as_deref().unwrap_or_default()),
        hunters: taker.team(mode).map_or(1, |team| team.hunters),
        blocked_by: ranks.err(),
    });
    Ok((lists, taker.party.is_some()))
}

pub fn recommendations(db: &mut Db, who: &Confidant<Read>, window: Window) -> Result<Recommendations> {
    let ([solo, party], in_party) = recommend(db, who, [Mode::Solo, Mode::Party], window)?;
    Ok(Recommendations { solo, party: in_party.then_some(party) })
}

pub fn recommended(db: &mut Db, who: &Confidant<Read>, mode: Mode, window: Window) -> Result<Recommended> {
    recommend(db, who, [mode], window).map(|([list], _)| list)
}

/// The reasons against taking the quest solo, and with the party.
pub fn eligibility(db: &mut Db, player: &Player, id: QuestId) -> Result<[Vec<Refusal>; 2]> {
    let scene = store::progress::with_taker(db, cue(player, id), &Named::Id(player.hunter()))?;
    let (mut scene, _) = scene.ok_or_else(|| Error::not_found("quest", id))?;
    scene.people.is_listening = player.speaks_to(player.hunter());
    Ok([Mode::Solo, Mode::Party].map(|mode| scene.people.reasons_against(&scene.quest, mode)))
}

pub fn party_suggestions(db: &mut Db, officer: &May<Read>, id: QuestId) -> Result<(Quest, Vec<Vec<Member>>)> {
    let rules = officer.rules();
    let quest =
        store::quest::find(db, officer.guild, officer.rules(), id)?.ok_or_else(|| Error::not_found("quest", id))?;
    let candidates = store::party::free_hunters(db, officer.guild, officer.rules(), Sample::new(quest.rank(), rules))?;
    let parties = best_parties(candidates, quest.rank(), rules);
    Ok((quest, parties))
}
