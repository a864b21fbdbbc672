//! Who may take a quest. Recommendations, eligibility and take all use `Candidate::obstacles`, so they agree.

mod reasons;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use chrono::{DateTime, Utc};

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

/// The size and power of a group that would take a quest.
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
    Suspended,
    Retired,
    Pending,
    NeedsSignUp,
    Automatic,
    NotInParty,
    AlreadyDone(Repeat),
    PrerequisiteMissing,
    SoloQuestActive,
    PartyQuestLimit,
    TooMany,
    TooWeak,
}

/// What an available quest requires of its participants.
#[derive(Debug, Clone, Copy)]
struct Requirements<'a> {
    quest: QuestId,
    rank: &'a Rank,
    has_seats: bool,
    is_automatic: bool,
    repeat: Option<Repeat>,
    requires: &'a [QuestId],
}

impl<'a> Requirements<'a> {
    fn of(quest: &'a Quest) -> Self {
        let repeat = quest.options().repeat;
        let requires = &*quest.options().requires;
        Self {
            quest: quest.id,
            rank: quest.rank(),
            has_seats: quest.has_seats(),
            is_automatic: quest.options().automatic,
            repeat,
            requires,
        }
    }

    /// The requirements of a quest of this rank that has no conditions and no seats.
    fn plain(rank: &'a Rank) -> Self {
        Self { quest: QuestId(0), rank, has_seats: false, is_automatic: false, repeat: None, requires: &[] }
    }
}

/// A quest without seats that repeats or has prerequisites, with only the fields that recommendations need.
#[derive(Debug, Clone)]
pub struct ConditionalQuest {
    pub id: QuestId,
    pub rank: Rank,
    pub reward: Coppers,
    pub repeat: Option<Repeat>,
    pub requires: Vec<QuestId>,
}

/// A hunter, with everything that decides which quests they may take.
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
    pub suspended: bool,
    pub pending: bool,
    pub player: Option<UserId>,
    /// The history of the hunter and of their party's members.
    pub history: History,
    pub rules: Rules,
    /// Whether refusals address the hunter as "you". Otherwise they use the hunter's name.
    pub is_addressed: bool,
}

#[derive(Debug, Clone)]
pub struct CandidateParty {
    pub id: PartyId,
    pub version: Version,
    pub name: Name,
    pub external_id: Option<ExternalId>,
    /// Sorted by id.
    pub members: Vec<PartyMember>,
    /// Counted only where the rulebook has a limit.
    pub quests_held: i64,
}

/// A hunter who would take part in a quest.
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
        match self.lifecycle.state {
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
                self.party.as_ref().map(|party| TeamStrength::of(party.members.iter().map(|member| member.power)))
            }
        }
    }

    /// The hunters who would take part. A hunter without a party is alone in either mode.
    pub fn participants(&self, mode: Mode) -> Cow<'_, [PartyMember]> {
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

    /// Every obstacle between this hunter and an available quest, in the order in which they are reported.
    fn obstacles(
        &self,
        mode: Mode,
        participants: &[PartyMember],
        requirements: Requirements,
    ) -> impl Iterator<Item = Obstacle> + use<> {
        let Requirements { quest, rank, has_seats, is_automatic, repeat, requires } = requirements;
        let holds_enough = count(&self.solo_quests) >= self.rules.max_solo_quests;
        let party_holds_enough =
            self.party.as_ref().is_some_and(|party| self.rules.party.is_at_quest_limit(party.quests_held));
        let found = [
            self.out_of_play(),
            has_seats.then_some(Obstacle::NeedsSignUp),
            is_automatic.then_some(Obstacle::Automatic),
            (mode == Mode::Party && self.party.is_none()).then_some(Obstacle::NotInParty),
            repeat.filter(|repeat| self.any_at_repeat_limit(participants, quest, *repeat)).map(Obstacle::AlreadyDone),
            (!self.all_have_completed(participants, requires)).then_some(Obstacle::PrerequisiteMissing),
            (mode == Mode::Solo && holds_enough).then_some(Obstacle::SoloQuestActive),
            (mode == Mode::Party && party_holds_enough).then_some(Obstacle::PartyQuestLimit),
        ];
        let shortfalls = self.team(mode).map(|team| team.shortfalls(rank));
        found.into_iter().flatten().chain(shortfalls.into_iter().flatten())
    }

    fn any_at_repeat_limit(&self, participants: &[PartyMember], quest: QuestId, repeat: Repeat) -> bool {
        participants.iter().any(|participant| self.history.is_at_repeat_limit(participant.id, quest, repeat))
    }

    fn all_have_completed(&self, participants: &[PartyMember], quests: &[QuestId]) -> bool {
        participants
            .iter()
            .all(|participant| quests.iter().all(|quest| self.history.has_completed(participant.id, *quest)))
    }

    pub fn reasons_against(&self, quest: &Quest, mode: Mode) -> Vec<Refusal> {
        if let Err(off_the_board) = quest.check_available().and_then(|()| quest.check_open()) {
            return vec![off_the_board];
        }
        let requirements = Requirements::of(quest);
        let is_in_time = |at: &DateTime<Utc>| !quest.options().window().has_closed(*at);
        self.obstacles(mode, &self.participants(mode), requirements)
            .map(|obstacle| self.explain(obstacle, mode, requirements))
            .map(|reason| Refusal { available_at: reason.available_at.map(|at| at.filter(is_in_time)), ..reason })
            .collect()
    }

    /// The reasons against a solo take that hold for an automatic quest too: it needs no free slot and no power.
    pub fn unmet_conditions(&self, quest: &Quest) -> impl Iterator<Item = Refusal> + use<> {
        let of_a_take = [Code::QuestIsAutomatic, Code::SoloQuestActive, Code::TooManyHunters, Code::PowerTooLow];
        self.reasons_against(quest, Mode::Solo).into_iter().filter(move |reason| !of_a_take.contains(&reason.code))
    }

    fn out_of_play(&self) -> Option<Obstacle> {
        self.suspended
            .then_some(Obstacle::Suspended)
            .or(self.retired.then_some(Obstacle::Retired))
            .or(self.pending.then_some(Obstacle::Pending))
    }

    pub(in crate::domain) fn reason_out_of_play(&self) -> Option<Refusal> {
        self.out_of_play().map(|it| self.explain(it, Mode::Solo, Requirements::plain(&self.rules.rank_at(0))))
    }

    pub(in crate::domain) fn own_prerequisites_missing(&self, quest: &Quest) -> Option<Refusal> {
        let is_missing = quest.options().requires.iter().any(|other| !self.history.has_completed(self.id, *other));
        is_missing.then(|| self.explain(Obstacle::PrerequisiteMissing, Mode::Solo, Requirements::of(quest)))
    }

    /// The quests in `all` that the hunter could take. `ranks` comes from `recommended_ranks`, so only the conditions
    /// are left to check.
    pub fn recommended_among(
        &self,
        mode: Mode,
        ranks: &[Rank],
        all: &[ConditionalQuest],
    ) -> impl Iterator<Item = QuestId> {
        let participants = self.participants(mode);
        let is_open = move |ConditionalQuest { id, rank, repeat, requires, .. }: &&ConditionalQuest| {
            ranks.contains(rank)
                && repeat.is_none_or(|repeat| !self.any_at_repeat_limit(&participants, *id, repeat))
                && self.all_have_completed(&participants, requires)
        };
        all.iter().filter(is_open).map(|quest| quest.id)
    }

    /// Checks that the hunter may take the quest, and returns who will hold it.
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
        let all = self.rules.all_ranks().chain(earlier.iter().cloned());
        let participants = self.participants(mode);
        let ranks: Vec<_> = all
            .filter(|rank| self.obstacles(mode, &participants, Requirements::plain(rank)).next().is_none())
            .collect();
        if !ranks.is_empty() {
            return Ok(ranks);
        }
        let lowest = self.rules.rank_at(0);
        let lowest = Requirements::plain(&lowest);
        Err(match self.obstacles(mode, &participants, lowest).next() {
            None | Some(Obstacle::TooMany | Obstacle::TooWeak) => self.no_eligible_rank(mode),
            Some(obstacle) => self.explain(obstacle, mode, lowest),
        })
    }
}
