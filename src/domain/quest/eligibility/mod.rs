//! Who may take what. Recommendation, eligibility and take all use the checks of `Candidate::obstacles`, so they agree.

mod reasons;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use super::{
    Quest,
    history::History,
    options::Repeat,
    state::{QuestState, TakenBy, TakerKind},
};
use crate::domain::{
    economy::money::Coppers,
    error::{Code, Refusal},
    guild::rulebook::{Rank, RankRules, Rules},
    types::{
        ids::{PartyId, QuestId, UserId, Version},
        text::{ExternalId, Name},
        value::{count, word_enum},
    },
};

word_enum! {
    /// Whether a hunter goes alone or with their party.
    Mode { Solo = "solo", Party = "party" }
}

/// Those who would go on a quest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TeamStrength {
    pub hunters: i64,
    pub power: i64,
    weakest: i64,
}

impl TeamStrength {
    pub fn of(powers: impl IntoIterator<Item = i64>) -> Self {
        let add = |team: Self, power| Self {
            hunters: team.hunters + 1,
            power: team.power + power,
            weakest: team.weakest.min(power),
        };
        powers.into_iter().fold(Self { hunters: 0, power: 0, weakest: i64::MAX }, add)
    }

    pub fn is_strong_enough(self, rank: &RankRules) -> bool {
        self.power >= rank.min_power && self.weakest >= rank.min_power_each
    }

    /// Every requirement of the rank that this team fails.
    fn shortfalls(self, rank: &RankRules) -> impl Iterator<Item = Obstacle> + use<> {
        let too_many = (self.hunters > rank.max_hunters).then_some(Obstacle::TooMany);
        too_many.into_iter().chain((!self.is_strong_enough(rank)).then_some(Obstacle::TooWeak))
    }

    pub fn may_go(self, rank: &RankRules) -> bool {
        self.shortfalls(rank).next().is_none()
    }

    /// Best first.
    pub fn eligible_ranks(self, rules: &Rules) -> Vec<Rank> {
        rules.all_ranks().rev().filter(|rank| self.may_go(rank)).collect()
    }
}

#[derive(Debug, Clone, Copy)]
enum Obstacle {
    Retired,
    NeedsSignUp,
    NotInParty,
    AlreadyDone(Repeat),
    PrerequisiteMissing,
    SoloQuestActive,
    PartyQuestLimit,
    TooMany,
    TooWeak,
}

/// All that a quest on the board asks of those who go.
#[derive(Debug, Clone, Copy)]
struct Requirements<'a> {
    quest: QuestId,
    rank: &'a Rank,
    has_seats: bool,
    repeat: Option<Repeat>,
    requires: &'a [QuestId],
}

impl<'a> Requirements<'a> {
    fn of(quest: &'a Quest) -> Self {
        let (repeat, requires) = (quest.extras().repeat, &*quest.extras().requires);
        Self { quest: quest.id, rank: quest.rank(), has_seats: quest.has_seats(), repeat, requires }
    }

    /// Of any quest of the rank that has no conditions and no seats.
    fn plain(rank: &'a Rank) -> Self {
        Self { quest: QuestId(0), rank, has_seats: false, repeat: None, requires: &[] }
    }
}

/// As much of a conditional quest without seats as decides whether it is recommended, and where.
#[derive(Debug, Clone)]
pub struct ConditionalQuest {
    pub id: QuestId,
    pub rank: Rank,
    pub reward: Coppers,
    pub repeat: Option<Repeat>,
    pub requires: Vec<QuestId>,
}

/// All that decides what a hunter may take.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub id: UserId,
    pub version: Version,
    pub name: Name,
    pub power: i64,
    pub external_id: Option<ExternalId>,
    /// The state of each quest that they hold alone.
    pub solo_quests: Vec<QuestState>,
    pub party: Option<CandidateParty>,
    pub retired: bool,
    pub player: Option<UserId>,
    /// Theirs and their party's.
    pub history: History,
    pub rules: Rules,
    /// If not, refusals name them.
    pub is_listening: bool,
}

#[derive(Debug, Clone)]
pub struct CandidateParty {
    pub id: PartyId,
    pub version: Version,
    pub name: Name,
    pub external_id: Option<ExternalId>,
    /// By id.
    pub members: Vec<PartyMember>,
    /// Counted only where the rulebook has a limit.
    pub quests_held: i64,
}

/// One who would go.
#[derive(Debug, Clone)]
pub struct PartyMember {
    pub id: UserId,
    pub version: Version,
    pub name: Name,
    pub power: i64,
    pub external_id: Option<ExternalId>,
}

impl Quest {
    pub fn check_available(&self) -> Result<(), Refusal> {
        match self.progress.state {
            QuestState::Available => Ok(()),
            state => Err(Code::QuestNotAvailable.because(format!("This quest has left the board: it is {state}."))),
        }
    }
}

impl Candidate {
    pub fn team(&self, mode: Mode) -> Option<TeamStrength> {
        match mode {
            Mode::Solo => Some(TeamStrength::of([self.power])),
            Mode::Party => {
                self.party.as_ref().map(|party| TeamStrength::of(party.members.iter().map(|mate| mate.power)))
            }
        }
    }

    /// Without a party, the hunter alone in either mode.
    pub fn goers(&self, mode: Mode) -> Cow<'_, [PartyMember]> {
        let Self { id, version, name, power, external_id, .. } = self;
        match self.party.as_ref().filter(|_| mode == Mode::Party) {
            Some(party) => Cow::Borrowed(&party.members),
            None => Cow::Owned(vec![PartyMember {
                id: *id,
                version: *version,
                name: name.clone(),
                power: *power,
                external_id: external_id.clone(),
            }]),
        }
    }

    /// Whether they are strong enough for the rank, alone or with their party, whatever they hold now.
    pub fn can_reach(&self, rank: &Rank) -> bool {
        [Mode::Solo, Mode::Party].into_iter().filter_map(|mode| self.team(mode)).any(|team| team.may_go(rank))
    }

    /// All that keeps this hunter from an available quest, in order. `goers` are those of the mode.
    fn obstacles(
        &self,
        mode: Mode,
        goers: &[PartyMember],
        demands: Requirements,
    ) -> impl Iterator<Item = Obstacle> + use<> {
        let Requirements { quest, rank, has_seats, repeat, requires } = demands;
        let holds_enough = count(&self.solo_quests) >= self.rules.max_solo_quests;
        let party_holds_enough =
            self.party.as_ref().is_some_and(|party| self.rules.party.is_at_quest_limit(party.quests_held));
        let found = [
            self.retired.then_some(Obstacle::Retired),
            has_seats.then_some(Obstacle::NeedsSignUp),
            (mode == Mode::Party && self.party.is_none()).then_some(Obstacle::NotInParty),
            repeat.filter(|repeat| self.any_has_had_turn(goers, quest, *repeat)).map(Obstacle::AlreadyDone),
            (!self.all_have_completed(goers, requires)).then_some(Obstacle::PrerequisiteMissing),
            (mode == Mode::Solo && holds_enough).then_some(Obstacle::SoloQuestActive),
            (mode == Mode::Party && party_holds_enough).then_some(Obstacle::PartyQuestLimit),
        ];
        let shortfalls = self.team(mode).map(|team| team.shortfalls(&rank));
        found.into_iter().flatten().chain(shortfalls.into_iter().flatten())
    }

    fn any_has_had_turn(&self, goers: &[PartyMember], quest: QuestId, repeat: Repeat) -> bool {
        goers.iter().any(|goer| self.history.has_had_turn(goer.id, quest, repeat))
    }

    fn all_have_completed(&self, goers: &[PartyMember], quests: &[QuestId]) -> bool {
        goers.iter().all(|goer| quests.iter().all(|quest| self.history.has_completed(goer.id, *quest)))
    }

    pub fn reasons_against(&self, quest: &Quest, mode: Mode) -> Vec<Refusal> {
        if let Err(off_the_board) = quest.check_available() {
            return vec![off_the_board];
        }
        let demands = Requirements::of(quest);
        self.obstacles(mode, &self.goers(mode), demands).map(|obstacle| self.explain(obstacle, mode, demands)).collect()
    }

    pub(in crate::domain) fn retirement(&self) -> Option<Refusal> {
        self.retired.then(|| self.explain(Obstacle::Retired, Mode::Solo, Requirements::plain(&self.rules.rank_at(0))))
    }

    pub(in crate::domain) fn own_prerequisites_missing(&self, quest: &Quest) -> Option<Refusal> {
        let is_missing = quest.extras().requires.iter().any(|other| !self.history.has_completed(self.id, *other));
        is_missing.then(|| self.explain(Obstacle::PrerequisiteMissing, Mode::Solo, Requirements::of(quest)))
    }

    /// Those that they could take. `ranks` are the mode's `recommended_ranks`, which leave only the conditions to ask.
    pub fn recommended_among(
        &self,
        mode: Mode,
        ranks: &[Rank],
        all: &[ConditionalQuest],
    ) -> impl Iterator<Item = QuestId> {
        let goers = self.goers(mode);
        let is_open = move |ConditionalQuest { id, rank, repeat, requires, .. }: &&ConditionalQuest| {
            ranks.contains(rank)
                && repeat.is_none_or(|repeat| !self.any_has_had_turn(&goers, *id, repeat))
                && self.all_have_completed(&goers, requires)
        };
        all.iter().filter(is_open).map(|prospect| prospect.id)
    }

    /// Who will hold the quest.
    pub fn take(&self, quest: &Quest, mode: Mode) -> Result<TakenBy, Refusal> {
        if let Some(reason) = self.reasons_against(quest, mode).into_iter().next() {
            return Err(reason);
        }
        Ok(match self.party.as_ref().filter(|_| mode == Mode::Party) {
            Some(party) => TakenBy { kind: TakerKind::Party, id: party.id.0, name: party.name.clone() },
            None => TakenBy { kind: TakerKind::Hunter, id: self.id.0, name: self.name.clone() },
        })
    }

    /// The ranks whose plain quests are recommended, or why there are none. `earlier` are the ranks of the quests
    /// that are on the board on the terms of an earlier edition.
    pub fn recommended_ranks(&self, mode: Mode, earlier: &[Rank]) -> Result<Vec<Rank>, Refusal> {
        let (all, goers) = (self.rules.all_ranks().chain(earlier.iter().cloned()), self.goers(mode));
        let ranks: Vec<_> =
            all.filter(|rank| self.obstacles(mode, &goers, Requirements::plain(rank)).next().is_none()).collect();
        if !ranks.is_empty() {
            return Ok(ranks);
        }
        let lowest = self.rules.rank_at(0);
        let lowest = Requirements::plain(&lowest);
        Err(match self.obstacles(mode, &goers, lowest).next() {
            None | Some(Obstacle::TooMany | Obstacle::TooWeak) => self.no_eligible_rank(mode),
            Some(obstacle) => self.explain(obstacle, mode, lowest),
        })
    }
}
