//! Who may take what. Recommendation, eligibility and take all ask `Taker::obstacles`, so they cannot disagree.

use super::{
    ids::{PartyId, UserId, Version},
    outcome::Expected,
    progress::{QuestState, TakenBy, TakerKind},
    quest::Quest,
    refusal::{Code, Refusal},
    rulebook::{Rank, Rulebook},
    text::Name,
    value::word_enum,
};

word_enum! {
    /// Whether a hunter goes alone or with their party.
    Mode { Solo = "solo", Party = "party" }
}

/// Whether a refusal speaks to its hunter or of them.
#[derive(Clone, Copy)]
enum Voice<'a> {
    You,
    Of(&'a Name),
}

impl Voice<'_> {
    fn says(self, to_them: &str, after_their_name: &str) -> String {
        match self {
            Self::You => to_them.to_owned(),
            Self::Of(name) => format!("{name} {after_their_name}"),
        }
    }

    fn own(self) -> String {
        match self {
            Self::You => "your".to_owned(),
            Self::Of(name) => format!("{name}'s"),
        }
    }

    fn party(self) -> String {
        self.own() + " party"
    }
}

/// Those who would go on a quest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Team {
    pub hunters: i64,
    pub power: i64,
}

impl Team {
    pub fn of(powers: impl IntoIterator<Item = i64>) -> Self {
        let add = |team: Self, power| Self { hunters: team.hunters + 1, power: team.power + power };
        powers.into_iter().fold(Self { hunters: 0, power: 0 }, add)
    }

    /// Every requirement of the rank that this team fails; none means it may go.
    fn shortfalls(self, rank: Rank, rules: &Rulebook, voice: Voice) -> Vec<Refusal> {
        let Self { hunters, power } = self;
        let (most, least) = (rules.quests.of(rank).max_hunters, rules.quests.of(rank).min_power);
        let mut reasons = Vec::new();
        if hunters > most {
            let noun = if most == 1 { "hunter" } else { "hunters" };
            let detail = format!("A rank {rank} quest allows at most {most} {noun}; {} has {hunters}.", voice.party());
            reasons.push(Code::TooManyHunters.because(detail));
        }
        if power < least {
            let subject = if hunters == 1 { voice.says("you have", "has") } else { voice.party() + " has" };
            let detail = format!("A rank {rank} quest needs {least} power; {subject} {power}.");
            reasons.push(Code::PowerTooLow.because(detail));
        }
        reasons
    }

    /// Best first.
    pub fn eligible_ranks(self, rules: &Rulebook) -> Vec<Rank> {
        ranks_where(rules, |rank| self.shortfalls(rank, rules, Voice::You).is_empty())
    }
}

fn ranks_where(rules: &Rulebook, allowed: impl Fn(Rank) -> bool) -> Vec<Rank> {
    rules.quests.best_first().map(|(rank, _)| rank).filter(|rank| allowed(*rank)).collect()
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
    /// If not, refusals name them.
    pub is_listening: bool,
}

#[derive(Debug, Clone)]
pub struct TakerParty {
    pub id: PartyId,
    pub version: Version,
    pub name: Name,
    pub team: Team,
}

pub fn solo_quest_active() -> Refusal {
    Code::SoloQuestActive.because("You already hold a solo quest. Submit or abandon it first.")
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
            Mode::Solo => Some(Team { hunters: 1, power: self.power }),
            Mode::Party => self.party.as_ref().map(|party| party.team),
        }
    }

    fn voice(&self) -> Voice<'_> {
        if self.is_listening { Voice::You } else { Voice::Of(&self.name) }
    }

    fn not_in_party(&self) -> Refusal {
        Code::NotInParty.because(self.voice().says("You are", "is") + " not in a party.")
    }

    fn solo_quest_active(&self) -> Refusal {
        let advice = match self.solo_quests.contains(&QuestState::Taken) {
            true => "Submit or abandon it first.",
            false => "It is waiting for review.",
        };
        Code::SoloQuestActive
            .because(format!("{} a solo quest. {advice}", self.voice().says("You already hold", "already holds")))
    }

    /// The ranks that they are strong enough for, alone or with their party, whatever they hold now.
    pub fn ranks_within_reach(&self, rules: &Rulebook) -> Vec<Rank> {
        let teams = [Mode::Solo, Mode::Party].map(|mode| self.team(mode));
        ranks_where(rules, |rank| {
            teams.iter().flatten().any(|team| team.shortfalls(rank, rules, Voice::You).is_empty())
        })
    }

    /// Every reason that keeps this hunter from an available quest of the rank, in order.
    fn obstacles(&self, mode: Mode, rank: Rank, rules: &Rulebook) -> Vec<Refusal> {
        let shortfalls = self.team(mode).map(|team| team.shortfalls(rank, rules, self.voice())).unwrap_or_default();
        self.obstacle_to_every_rank(mode).into_iter().chain(shortfalls).collect()
    }

    fn obstacle_to_every_rank(&self, mode: Mode) -> Option<Refusal> {
        match mode {
            Mode::Solo => (!self.solo_quests.is_empty()).then(|| self.solo_quest_active()),
            Mode::Party => self.party.is_none().then(|| self.not_in_party()),
        }
    }

    pub fn reasons_against(&self, quest: &Quest, mode: Mode, rules: &Rulebook) -> Vec<Refusal> {
        match quest.check_available() {
            Ok(()) => self.obstacles(mode, quest.rank(), rules),
            Err(off_the_board) => vec![off_the_board],
        }
    }

    /// Who will hold the quest, and the version of them that was judged.
    pub fn take(&self, quest: &Quest, mode: Mode, rules: &Rulebook) -> Result<(TakenBy, Expected), Refusal> {
        if let Some(reason) = self.reasons_against(quest, mode, rules).into_iter().next() {
            return Err(reason);
        }
        let (kind, id, name, judged) = match (mode, &self.party) {
            (Mode::Solo, _) => (TakerKind::Hunter, self.id.0, &self.name, Expected::Hunter(self.id, self.version)),
            (Mode::Party, Some(party)) => {
                (TakerKind::Party, party.id.0, &party.name, Expected::Party(party.id, party.version))
            }
            (Mode::Party, None) => return Err(self.not_in_party()),
        };
        Ok((TakenBy { kind, id, name: name.clone() }, judged))
    }

    /// The ranks whose available quests are recommended, or why there are none.
    pub fn recommended_ranks(&self, mode: Mode, rules: &Rulebook) -> Result<Vec<Rank>, Refusal> {
        let ranks = ranks_where(rules, |rank| self.obstacles(mode, rank, rules).is_empty());
        if !ranks.is_empty() {
            return Ok(ranks);
        }
        Err(self.obstacle_to_every_rank(mode).unwrap_or_else(|| self.no_eligible_rank(mode, rules)))
    }

    /// Names the shortfall for the easiest rank that has room for the whole team.
    fn no_eligible_rank(&self, mode: Mode, rules: &Rulebook) -> Refusal {
        let hunters = self.team(mode).map_or(1, |team| team.hunters);
        let roomy = ranks_where(rules, |rank| rules.quests.of(rank).max_hunters >= hunters);
        let nearest = roomy.last().and_then(|rank| self.obstacles(mode, *rank, rules).pop());
        let opening = match mode {
            Mode::Solo => format!("No quest is within {} reach yet.", self.voice().own()),
            Mode::Party => format!("No quest is within reach of {} of {hunters}.", self.voice().party()),
        };
        Code::NoEligibleRank.because(nearest.map_or(opening.clone(), |reason| format!("{opening} {}", reason.detail)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::{
        property_config,
        quest::tests::quest,
        rulebook::{Rank::*, STANDARD},
        value::Word,
    };

    fn taker(power: i64, on_solo_quest: bool, party: Option<Team>) -> Taker {
        let name = Name::stored("Aria");
        let party = party.map(|team| TakerParty { id: PartyId(1), version: Version(1), name: name.clone(), team });
        let solo_quests = Vec::from_iter(on_solo_quest.then_some(QuestState::Taken));
        Taker { id: UserId(1), version: Version(1), name, power, solo_quests, party, is_listening: true }
    }

    #[test]
    fn each_requirement_holds_on_both_sides_of_its_boundary() {
        for (rank, power, hunters) in [(S, 300, 5), (A, 200, 3), (B, 80, 2), (C, 30, 1)] {
            let codes = |hunters, power| -> Vec<_> {
                Team { hunters, power }
                    .shortfalls(rank, &STANDARD, Voice::You)
                    .iter()
                    .map(|reason| reason.code)
                    .collect()
            };
            assert_eq!(codes(hunters, power), []);
            assert_eq!(codes(hunters, power - 1), [Code::PowerTooLow]);
            assert_eq!(codes(hunters + 1, power), [Code::TooManyHunters]);
            assert_eq!(codes(hunters + 1, power - 1), [Code::TooManyHunters, Code::PowerTooLow]);
        }
    }

    #[test]
    fn a_refusal_gives_the_numbers() {
        let aria = taker(79, false, Some(Team { hunters: 3, power: 185 }));
        let solo = aria.take(&quest(B), Mode::Solo, &STANDARD).unwrap_err();
        assert_eq!(solo.detail, "A rank B quest needs 80 power; you have 79.");
        assert_eq!(
            aria.recommended_ranks(Mode::Party, &STANDARD).unwrap_err().detail,
            "No quest is within reach of your party of 3. A rank A quest needs 200 power; your party has 185."
        );
    }

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn a_quest_is_recommended_exactly_when_it_can_be_taken(
            power in 21..=100_i64,
            on_solo_quest: bool,
            party in proptest::option::of(proptest::collection::vec(41..=100_i64, 2..=5)),
        ) {
            let taker = taker(power, on_solo_quest, party.map(Team::of));
            for &mode in Mode::ALL {
                let recommended = taker.recommended_ranks(mode, &STANDARD).unwrap_or_default();
                for &rank in Rank::ALL {
                    prop_assert_eq!(recommended.contains(&rank), taker.take(&quest(rank), mode, &STANDARD).is_ok());
                }
            }
        }
    }
}
