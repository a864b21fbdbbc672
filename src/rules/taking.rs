//! Who may take what. Recommendation, eligibility and take all ask `Taker::obstacles`, so they cannot disagree.

#[cfg(test)]
mod tests;
mod wording;

use super::{
    ids::{PartyId, UserId, Version},
    progress::{QuestState, TakenBy, TakerKind},
    quest::Quest,
    refusal::{Code, Refusal},
    rulebook::{Rank, RankRules, Rules},
    text::Name,
    value::{count, word_enum},
};

word_enum! {
    /// Whether a hunter goes alone or with their party.
    Mode { Solo = "solo", Party = "party" }
}

/// Those who would go on a quest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Team {
    pub hunters: i64,
    pub power: i64,
    weakest: i64,
}

impl Team {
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
    pub fn eligible_ranks(self, rules: Rules) -> Vec<Rank> {
        rules.all_ranks().rev().filter(|rank| self.may_go(rank)).collect()
    }
}

#[derive(Debug, Clone, Copy)]
enum Obstacle {
    Retired,
    NotInParty,
    SoloQuestActive,
    TooMany,
    TooWeak,
}

/// All that decides what a hunter may take.
#[derive(Debug, Clone)]
pub struct Taker {
    pub id: UserId,
    pub version: Version,
    pub name: Name,
    pub power: i64,
    /// The state of each quest that they hold alone.
    pub solo_quests: Vec<QuestState>,
    pub party: Option<TakerParty>,
    pub retired: bool,
    pub player: Option<UserId>,
    pub rules: Rules,
    /// If not, refusals name them.
    pub is_listening: bool,
}

#[derive(Debug, Clone)]
pub struct TakerParty {
    pub id: PartyId,
    pub version: Version,
    pub name: Name,
    /// Each one's name and power.
    pub members: Vec<(Name, i64)>,
}

impl Quest {
    pub fn check_available(&self) -> Result<(), Refusal> {
        match self.progress.state {
            QuestState::Available => Ok(()),
            state => Err(Code::QuestNotAvailable.because(format!("This quest has left the board: it is {state}."))),
        }
    }
}

impl Taker {
    pub fn team(&self, mode: Mode) -> Option<Team> {
        match mode {
            Mode::Solo => Some(Team::of([self.power])),
            Mode::Party => self.party.as_ref().map(|party| Team::of(party.members.iter().map(|(_, power)| *power))),
        }
    }

    /// Whether they are strong enough for the rank, alone or with their party, whatever they hold now.
    pub fn can_reach(&self, rank: &Rank) -> bool {
        [Mode::Solo, Mode::Party].into_iter().filter_map(|mode| self.team(mode)).any(|team| team.may_go(rank))
    }

    /// All that keeps this hunter from an available quest of the rank, in order.
    fn obstacles(&self, mode: Mode, rank: Rank) -> impl Iterator<Item = Obstacle> {
        let shortfalls = self.team(mode).map(|team| team.shortfalls(&rank));
        self.obstacles_to_every_rank(mode).chain(shortfalls.into_iter().flatten())
    }

    fn obstacles_to_every_rank(&self, mode: Mode) -> impl Iterator<Item = Obstacle> {
        self.retired.then_some(Obstacle::Retired).into_iter().chain(match mode {
            Mode::Solo => (count(&self.solo_quests) >= self.rules.max_solo_quests).then_some(Obstacle::SoloQuestActive),
            Mode::Party => self.party.is_none().then_some(Obstacle::NotInParty),
        })
    }

    pub fn reasons_against(&self, quest: &Quest, mode: Mode) -> Vec<Refusal> {
        match quest.check_available() {
            Ok(()) => {
                self.obstacles(mode, quest.rank()).map(|obstacle| self.explain(obstacle, mode, quest.rank())).collect()
            }
            Err(off_the_board) => vec![off_the_board],
        }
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

    /// The ranks whose available quests are recommended, or why there are none. `earlier` are the ranks of the quests
    /// that are on the board on the terms of an earlier edition.
    pub fn recommended_ranks(&self, mode: Mode, earlier: &[Rank]) -> Result<Vec<Rank>, Refusal> {
        let all = self.rules.all_ranks().chain(earlier.iter().copied());
        let ranks: Vec<_> = all.filter(|rank| self.obstacles(mode, *rank).next().is_none()).collect();
        if !ranks.is_empty() {
            return Ok(ranks);
        }
        Err(match self.obstacles_to_every_rank(mode).next() {
            Some(obstacle) => self.explain(obstacle, mode, self.rules.rank_at(0)),
            None => self.no_eligible_rank(mode),
        })
    }
}
