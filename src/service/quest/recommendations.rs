//! Recommendations, eligibility and party suggestions.

use std::collections::BTreeSet;

use super::lifecycle::cue;
use crate::{
    domain::{
        error::Refusal,
        guild::rulebook::Rank,
        people::{hunter::HunterKey, party::Member},
        quest::{
            Quest,
            eligibility::{Candidate, Mode},
            lifecycle::QuestContext,
            party_suggestion::{Sample, best_parties},
        },
        types::ids::{QuestId, UserId},
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::access::{Caller, May, Player, SelfOr, need::Read},
    },
    store::{self, quest::lifecycle::Board},
};

/// Most hunters fill their page from the best paid conditional quests, so the rest are read only for those who do not.
const PROSPECT_SLICES: [u16; 2] = [100, u16::MAX];

const HISTORIES_AT_ONCE: usize = 1000;

/// A mode's recommended ranks, or why it has none.
type Reach = (Mode, std::result::Result<Vec<Rank>, Refusal>);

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

pub(in crate::service) fn taker(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<(Candidate, Board)> {
    let (taker, board) = store::quest::lifecycle::taker(db, caller.guild, caller.rules(), hunter)?
        .ok_or_else(|| Error::not_found("hunter", hunter))?;
    Ok((Candidate { is_listening: caller.speaks_to(hunter), ..taker }, board))
}

/// A list for each mode, and whether the hunter is in a party.
fn recommend<const N: usize>(
    db: &mut Db,
    who: &SelfOr<Read>,
    modes: [Mode; N],
    window: Window,
) -> Result<([Recommended; N], bool)> {
    let (mut taker, Board { earlier, has_conditions }) = taker(db, who, who.hunter())?;
    let reach = modes.map(|mode| (mode, taker.recommended_ranks(mode, &earlier)));
    let wanted = |rank: &Rank| reach.iter().any(|(_, ranks)| ranks.as_ref().is_ok_and(|ranks| ranks.contains(rank)));
    let ranks = Vec::from_iter(who.rules().all_ranks().chain(earlier).filter(wanted));
    let open = match has_conditions && !ranks.is_empty() {
        true => open_prospects(db, who, &mut taker, &reach, &ranks, window)?,
        false => [const { Vec::new() }; N],
    };
    let conditional = BTreeSet::from_iter(open.iter().flatten().copied());
    let best = store::quest::list::best_paid(db, who.guild, who.rules(), &ranks, &conditional, window)?;
    let mut open = open.into_iter();
    let lists = reach.map(|(mode, ranks)| Recommended {
        quests: best.page_of(ranks.as_deref().unwrap_or_default(), &open.next().unwrap_or_default()),
        hunters: taker.team(mode).map_or(1, |team| team.hunters),
        blocked_by: ranks.err(),
    });
    Ok((lists, taker.party.is_some()))
}

/// For each mode, as many conditional quests that are open to it as the window could show. `ranks` are those of all modes.
fn open_prospects<const N: usize>(
    db: &mut Db,
    caller: &Caller,
    taker: &mut Candidate,
    reach: &[Reach; N],
    ranks: &[Rank],
    window: Window,
) -> Result<[Vec<QuestId>; N]> {
    let (mut open, mut after) = ([const { Vec::new() }; N], window.after);
    for (slice, limit) in PROSPECT_SLICES.into_iter().enumerate() {
        let Page { items: prospects, next } =
            store::quest::conditions::prospects(db, caller.guild, ranks, Window { limit, after })?;
        if slice == 0 && !prospects.is_empty() {
            store::quest::lifecycle::recall(db, caller.guild, taker, None)?;
        }
        let mut has_room = false;
        for (open, (mode, ranks)) in open.iter_mut().zip(reach) {
            let Ok(ranks) = ranks else { continue };
            let room = usize::from(window.limit) + 1 - open.len();
            open.extend(taker.recommended_among(*mode, ranks, &prospects).take(room));
            has_room |= open.len() <= usize::from(window.limit);
        }
        after = next;
        if !has_room || after.is_none() {
            break;
        }
    }
    Ok(open)
}

pub fn recommendations(db: &mut Db, who: &SelfOr<Read>, window: Window) -> Result<Recommendations> {
    let ([solo, party], in_party) = recommend(db, who, [Mode::Solo, Mode::Party], window)?;
    Ok(Recommendations { solo, party: in_party.then_some(party) })
}

pub fn recommended(db: &mut Db, who: &SelfOr<Read>, mode: Mode, window: Window) -> Result<Recommended> {
    recommend(db, who, [mode], window).map(|([list], _)| list)
}

pub(in crate::service) fn before_quest(db: &mut Db, player: &Player, id: QuestId) -> Result<QuestContext<Candidate>> {
    let scene = store::quest::lifecycle::load_with_candidate(db, cue(player, id), &HunterKey::Id(player.hunter()))?;
    let (mut scene, _) = scene.ok_or_else(|| Error::not_found("quest", id))?;
    scene.people.is_listening = player.speaks_to(player.hunter());
    Ok(scene)
}

/// The reasons against taking the quest solo, against taking it with the party, and against signing up for it.
pub fn eligibility(db: &mut Db, player: &Player, id: QuestId) -> Result<[Vec<Refusal>; 3]> {
    super::expiry::clear_the_way(
        db,
        player.guild,
        &[HunterKey::Id(player.hunter()), HunterKey::Id(id.0.into())],
        false,
    )?;
    let QuestContext { quest, people: taker, .. } = before_quest(db, player, id)?;
    let [solo, party] = [Mode::Solo, Mode::Party].map(|mode| taker.reasons_against(&quest, mode));
    let sign_up = match quest.check_gathers_a_company() {
        Ok(()) => store::quest::sign_up::of(db, player.guild, quest)?.reasons_against(&taker),
        Err(refusal) => vec![refusal],
    };
    Ok([solo, party, sign_up])
}

pub fn party_suggestions(db: &mut Db, officer: &May<Read>, id: QuestId) -> Result<(Quest, Vec<Vec<Member>>)> {
    let rules = officer.rules();
    let quest =
        store::quest::find(db, officer.guild, officer.rules(), id)?.ok_or_else(|| Error::not_found("quest", id))?;
    let sample = Sample::new(quest.rank(), rules);
    let mut candidates = store::people::party::free_hunters(db, officer.guild, officer.rules(), sample)?;
    candidates.retain(|_| !quest.has_seats());
    if quest.extras().is_conditional() {
        // Hunters who may not go have taken the sample's places from some who may, so it is drawn again from those.
        if meeting_conditions(db, officer, &quest, &candidates)?.len() < candidates.len() {
            let everyone = store::people::party::free_hunters(
                db,
                officer.guild,
                officer.rules(),
                Sample { each: i64::MAX, ..sample },
            )?;
            candidates = sample.of(meeting_conditions(db, officer, &quest, &everyone)?);
        }
    }
    let parties = best_parties(candidates, quest.rank(), rules);
    Ok((quest, parties))
}

fn meeting_conditions(db: &mut Db, caller: &Caller, quest: &Quest, hunters: &[Member]) -> Result<Vec<Member>> {
    let mut meeting = Vec::new();
    for hunters in hunters.chunks(HISTORIES_AT_ONCE) {
        let ids = Vec::from_iter(hunters.iter().map(|hunter| hunter.id));
        let history = store::quest::conditions::history(db, caller.guild, caller.rules(), &ids, Some(quest))?;
        meeting.extend(hunters.iter().filter(|hunter| history.lets_go(hunter.id, quest)).cloned());
    }
    Ok(meeting)
}
