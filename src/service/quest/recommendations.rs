//! Recommendations, eligibility and party suggestions.

use std::{cmp::Reverse, collections::BTreeSet, ops::Deref, rc::Rc};

use chrono::{DateTime, Utc};

use super::{
    lifecycle::quest_key,
    listed::ListedQuest,
    mine::{self, MineByQuest},
};
use crate::{
    domain::{
        error::{FieldError, Refusal},
        guild::rulebook::Rank,
        people::{hunter::HunterKey, party::Member},
        quest::{
            Quest,
            eligibility::{Candidate, ConditionalQuest, Mode},
            lifecycle::QuestContext,
            party_suggestion::{Sample, best_parties},
            sign_up::SignUps,
            state::QuestState,
        },
        types::ids::{QuestId, UserId},
    },
    service::{
        Db, Error, Key, Page, Result, Window,
        auth::access::{Caller, May, Player, need::Read, resolve_many},
        use_case::{Memo, Scope, UseCase, load_by_scope, load_unless_failed},
    },
    store::{self, quest::lifecycle::BoardSummary},
};

/// Most hunters fill their page from the best paid conditional quests, so the rest are read only for those who do not.
const CONDITIONAL_SLICES: [u16; 2] = [100, u16::MAX];

const HISTORIES_AT_ONCE: usize = 1000;

pub struct Recommended {
    pub quests: Page<ListedQuest>,
    /// How many would share each reward.
    pub hunters: i64,
    pub blocked_by: Option<Refusal>,
}

pub struct Recommendations {
    /// The solo list, unless only the party's was asked for.
    pub first: Recommended,
    /// If both lists were asked for, and the hunter is in a party.
    pub party: Option<Recommended>,
    pub mine: MineByQuest,
}

/// Reads a hunter's recommendations.
pub struct Recommend {
    pub caller: Caller,
    /// `None` is the caller's own hunter.
    pub hunter: Option<HunterKey>,
    /// `None` is both lists.
    pub only: Option<Mode>,
    pub window: Window,
}

pub struct LoadedRecommendations {
    candidate: Candidate,
    lists: Vec<ListPlan>,
    plain: Rc<Vec<ListedQuest>>,
    conditional: Rc<Vec<ListedQuest>>,
    mine: MineByQuest,
}

/// What one request's lists may show.
struct Plan {
    candidate: Candidate,
    lists: Vec<ListPlan>,
    /// Those of all the lists.
    ranks: Vec<Rank>,
    has_conditions: bool,
}

/// What the list of one mode may show.
struct ListPlan {
    mode: Mode,
    /// The recommended ranks, or why there are none.
    ranks: std::result::Result<Vec<Rank>, Refusal>,
    /// The conditional quests that the hunter may take, as many as the window could show.
    conditional: Vec<QuestId>,
}

/// Hunters of the same rank ask the same of the board, so a batch runs each of these queries once.
#[derive(Default)]
struct BoardQueries {
    plain: Memo<(Vec<Rank>, Window), Vec<ListedQuest>>,
    conditions: Memo<(Vec<Rank>, Window), Page<ConditionalQuest>>,
    conditional: Memo<Vec<QuestId>, Vec<ListedQuest>>,
}

impl UseCase for Recommend {
    type Loaded = LoadedRecommendations;
    type Output = Recommendations;

    fn load_many(db: &mut Db, requests: &[&Self]) -> Result<Vec<Result<Self::Loaded>>> {
        load_by_scope(requests, |it| it.caller.scope(), |scope, requests| Self::load(db, scope, requests))
    }

    fn decide(&self, loaded: LoadedRecommendations) -> Result<Recommendations> {
        let LoadedRecommendations { candidate, lists, plain, conditional, mine } = loaded;
        let mut lists = lists.into_iter().map(|list| {
            let ranks = list.ranks.as_deref().unwrap_or_default();
            let plain = plain.iter().filter(|quest| ranks.contains(quest.rank()));
            let conditional = conditional.iter().filter(|quest| list.conditional.contains(&quest.id));
            let mut quests = Vec::from_iter(plain.chain(conditional));
            quests.sort_by_key(|quest| (Reverse(quest.reward()), quest.id));
            let page = self.window.page(quests, |quest| Key { score: quest.reward().0, id: quest.id.0 });
            Recommended {
                quests: page.map(ListedQuest::clone),
                hunters: candidate.team(list.mode).map_or(1, |team| team.hunters),
                blocked_by: list.ranks.err(),
            }
        });
        let first = lists.next().ok_or_else(|| Error::internal("no list of recommendations was planned"))?;
        Ok(Recommendations { first, party: lists.next().filter(|_| candidate.party.is_some()), mine })
    }
}

impl Recommend {
    fn load(db: &mut Db, scope: Scope, requests: &[&Self]) -> Result<Vec<Result<LoadedRecommendations>>> {
        let named = requests.iter().filter_map(|request| Some((&request.caller, request.hunter.as_ref()?)));
        let mut resolved = resolve_many(db, &Vec::from_iter(named))?.into_iter();
        let hunters = Vec::from_iter(requests.iter().map(|request| {
            let hunter = match &request.hunter {
                Some(key) => resolved.next().transpose()?.flatten().ok_or_else(|| key.not_found())?,
                None => request
                    .caller
                    .own_hunter()
                    .ok_or_else(|| FieldError::new("hunter_id", "is required from anyone who is no hunter"))?,
            };
            if request.caller.self_or::<Read>(hunter).is_none() {
                request.caller.refuse_other_hunter::<Read>(db, hunter)?;
            }
            Ok(hunter)
        }));
        let candidates = load_unless_failed(hunters, |hunters| {
            let hunters = Vec::from_iter(hunters.iter().map(|hunter| **hunter));
            Ok(store::quest::lifecycle::load_candidates(db, scope.guild, scope.rules, &hunters)?)
        })?;
        let mut plans = Vec::from_iter(requests.iter().zip(candidates).map(|(request, found)| -> Result<_> {
            let (hunter, found) = found?;
            let (candidate, board) = require_candidate(&request.caller, hunter, found)?;
            Ok(request.plan(candidate, board))
        }));
        let conditional = plans.iter_mut().flatten().filter(|plan| plan.has_conditions);
        store::quest::lifecycle::load_histories(
            db,
            conditional.map(|plan| (scope.guild, &mut plan.candidate, None)).collect(),
        )?;
        let mut queries = BoardQueries::default();
        Ok(requests.iter().zip(plans).map(|(request, plan)| request.load_quests(db, &mut queries, plan?)).collect())
    }

    fn plan(&self, candidate: Candidate, board: BoardSummary) -> Plan {
        let modes = self.only.map_or_else(|| vec![Mode::Solo, Mode::Party], |mode| vec![mode]);
        let lists = Vec::from_iter(modes.into_iter().map(|mode| ListPlan {
            mode,
            ranks: candidate.recommended_ranks(mode, &board.earlier),
            conditional: Vec::new(),
        }));
        let is_wanted = |rank: &Rank| lists.iter().any(|list| list.ranks.as_ref().is_ok_and(|of| of.contains(rank)));
        let ranks = Vec::from_iter(candidate.rules.all_ranks().chain(board.earlier).filter(is_wanted));
        Plan { has_conditions: board.has_conditions && !ranks.is_empty(), candidate, lists, ranks }
    }

    fn load_quests(&self, db: &mut Db, queries: &mut BoardQueries, plan: Plan) -> Result<LoadedRecommendations> {
        let Scope { guild, rules } = self.caller.scope();
        let Plan { candidate, mut lists, ranks, has_conditions } = plan;
        if has_conditions {
            self.find_conditional(db, queries, &candidate, &mut lists, &ranks)?;
        }
        let listed = |quests: Vec<Quest>| quests.into_iter().map(ListedQuest::from).collect();
        let plain = queries.plain.get_or_load((ranks, self.window), |(ranks, window)| {
            Ok(listed(store::quest::list::best_paid(db, guild, rules, ranks, *window)?))
        })?;
        let ids = BTreeSet::from_iter(lists.iter().flat_map(|list| &list.conditional).copied());
        let conditional = queries.conditional.get_or_load(Vec::from_iter(ids), |ids| {
            Ok(listed(store::quest::list::conditional(db, guild, rules, ids)?))
        })?;
        let mine = mine::of_candidate(db, guild, &candidate, conditional.iter().map(Deref::deref))?;
        Ok(LoadedRecommendations { candidate, lists, plain, conditional, mine })
    }

    /// Fills in each list's conditional quests. `ranks` are those of all the lists.
    fn find_conditional(
        &self,
        db: &mut Db,
        queries: &mut BoardQueries,
        candidate: &Candidate,
        lists: &mut [ListPlan],
        ranks: &[Rank],
    ) -> Result<()> {
        let guild = self.caller.guild;
        let wanted = usize::from(self.window.limit) + 1;
        let mut after = self.window.after;
        for limit in CONDITIONAL_SLICES {
            let page =
                queries.conditions.get_or_load((ranks.to_vec(), Window { limit, after }), |(ranks, window)| {
                    Ok(store::quest::conditions::conditional_quests(db, guild, ranks, *window)?)
                })?;
            let mut has_room = false;
            for ListPlan { mode, ranks, conditional } in lists.iter_mut() {
                let Ok(ranks) = ranks else { continue };
                let room = wanted - conditional.len();
                conditional.extend(candidate.recommended_among(*mode, ranks, &page.items).take(room));
                has_room |= conditional.len() < wanted;
            }
            after = page.next;
            if !has_room || after.is_none() {
                break;
            }
        }
        Ok(())
    }
}

pub(super) fn load_candidate(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<(Candidate, BoardSummary)> {
    let mut found = store::quest::lifecycle::load_candidates(db, caller.guild, caller.rules(), &[hunter])?;
    require_candidate(caller, hunter, found.pop().flatten())
}

pub(super) fn require_candidate(
    caller: &Caller,
    hunter: UserId,
    found: Option<(Candidate, BoardSummary)>,
) -> Result<(Candidate, BoardSummary)> {
    let (candidate, board) = found.ok_or_else(|| Error::not_found("hunter", hunter))?;
    Ok((Candidate { is_addressed: caller.speaks_to(hunter), ..candidate }, board))
}

pub(in crate::service) fn load_with_candidate(
    db: &mut Db,
    player: &Player,
    id: QuestId,
) -> Result<QuestContext<Candidate>> {
    let key = (player.scope(), quest_key(player, id), HunterKey::Id(player.hunter()));
    let mut found = store::quest::lifecycle::load_with_candidates(db, &[key])?;
    let (mut context, _) = found.pop().flatten().ok_or_else(|| Error::not_found("quest", id))?;
    context.people.is_addressed = player.speaks_to(player.hunter());
    Ok(context)
}

/// The reasons against taking the quest solo, against taking it with the party, and against signing up for it.
pub fn eligibility(db: &mut Db, player: &Player, id: QuestId) -> Result<[Vec<Refusal>; 3]> {
    super::expiry::expire_blocking(
        db,
        player.guild,
        &[HunterKey::Id(player.hunter()), HunterKey::Id(id.0.into())],
        false,
    )?;
    let QuestContext { quest, people: candidate, now } = load_with_candidate(db, player, id)?;
    let [solo, party] = [Mode::Solo, Mode::Party].map(|mode| candidate.reasons_against(&quest, mode));
    let sign_up = match quest.check_available_session() {
        Ok(()) => {
            let sign_ups = store::quest::sign_up::of(db, player.guild, quest)?;
            reasons_against_signing_up(db, player, &sign_ups, &candidate, now)?
        }
        Err(refusal) => vec![refusal],
    };
    Ok([solo, party, sign_up])
}

/// Eligibility and signing up both use it, so they agree.
pub(super) fn reasons_against_signing_up(
    db: &mut Db,
    caller: &Caller,
    sign_ups: &SignUps,
    candidate: &Candidate,
    now: DateTime<Utc>,
) -> Result<Vec<Refusal>> {
    let player = candidate.player.unwrap_or(candidate.id);
    let open = [QuestState::Available, QuestState::Taken];
    let elsewhere = store::quest::sign_up::of_player(db, caller.guild, caller.rules(), player, &open, i64::MAX)?;
    Ok(sign_ups.reasons_against(candidate, &elsewhere, now))
}

pub fn party_suggestions(db: &mut Db, officer: &May<Read>, id: QuestId) -> Result<(Quest, Vec<Vec<Member>>)> {
    let rules = officer.rules();
    let quest =
        store::quest::find(db, officer.guild, officer.rules(), id)?.ok_or_else(|| Error::not_found("quest", id))?;
    let sample = Sample::new(quest.rank(), rules);
    let mut candidates = store::people::party::free_hunters(db, officer.guild, officer.rules(), sample)?;
    candidates.retain(|_| !quest.has_seats() && !quest.options().automatic);
    if quest.options().is_conditional() {
        // Ineligible hunters displaced eligible ones from the sample, so it is drawn again from the eligible.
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
        meeting.extend(hunters.iter().filter(|hunter| history.meets_conditions(hunter.id, quest)).cloned());
    }
    Ok(meeting)
}
