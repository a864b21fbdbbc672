//! Quests: the `Quest` type, and the rules for each part of its life.

pub mod amendment;
pub mod automatic;
pub mod counter;
mod definition;
mod editing;
pub mod eligibility;
pub mod experience;
pub mod history;
pub mod host_reward;
pub mod lifecycle;
pub mod mine;
pub mod objective;
pub mod options;
pub mod party_suggestion;
pub mod payout;
mod posting;
pub mod proposal;
pub mod seating;
pub mod session;
mod session_change;
pub mod sign_up;
pub mod state;
pub mod streak;
pub mod tasks;

use chrono::{DateTime, Utc};

pub use self::{
    definition::{QuestDefinition, Terms, TimeLimit, check_reward},
    editing::QuestChanges,
    posting::NewQuest,
};
use self::{
    options::{PowerEach, QuestOptions, Seats, StartTime},
    session::Host,
    state::{Lifecycle, QuestState},
};
use super::{
    economy::{
        item::{Catalog, NamedItemQuantity},
        money::Coppers,
    },
    error::{Code, Refusal},
    guild::rulebook::{Rank, Renown, Rules},
    types::{
        ids::{QuestId, Version},
        text::ExternalId,
    },
};

#[derive(Debug, Clone)]
pub struct Quest {
    pub id: QuestId,
    pub version: Version,
    pub created_at: DateTime<Utc>,
    /// The time by which its window is judged.
    pub read_at: DateTime<Utc>,
    pub definition: QuestDefinition,
    pub lifecycle: Lifecycle,
    /// The guild's current rules, used to show amounts. The quest's rank may be from an earlier edition.
    pub rules: Rules,
    pub run: Option<Run>,
    /// How many have signed up, seated or waiting.
    pub signed_up: i64,
    /// How many seats fair seating has given out. `None` until it has run.
    pub seats_given: Option<i64>,
    pub host: Option<Host>,
    /// Whether another quest has ever required it.
    pub is_required: bool,
    /// The current names of the items in its loot and streak bonuses.
    pub items: Catalog,
}

/// The repeatable quest that a run was taken from, with the external id that it had then.
#[derive(Debug, Clone)]
pub struct Run {
    pub of: QuestId,
    pub of_external_id: ExternalId,
    /// False only where it is known that no quest requires the repeatable one.
    pub may_be_required: bool,
}

impl Quest {
    /// An available quest with no sign-ups.
    pub fn posted(
        id: QuestId,
        version: Version,
        created_at: DateTime<Utc>,
        definition: QuestDefinition,
        rules: &Rules,
    ) -> Self {
        let lifecycle = Lifecycle::AVAILABLE;
        let items = Catalog::default();
        Self {
            id,
            version,
            created_at,
            read_at: created_at,
            definition,
            lifecycle,
            rules: rules.clone(),
            run: None,
            signed_up: 0,
            seats_given: None,
            host: None,
            is_required: false,
            items,
        }
    }

    pub fn options(&self) -> &QuestOptions {
        &self.definition.terms.options
    }

    /// Whether taking it creates a run.
    pub fn is_repeatable(&self) -> bool {
        self.options().repeat.is_some() && self.run.is_none()
    }

    /// A new run of a repeatable quest. It keeps that quest's version, which its write must find unchanged.
    pub fn into_run(mut self, id: QuestId, external_id: ExternalId, now: DateTime<Utc>) -> Self {
        let of_external_id = std::mem::replace(&mut self.definition.external_id, external_id);
        Self {
            id,
            run: Some(Run { of: self.id, of_external_id, may_be_required: true }),
            created_at: now,
            is_required: false,
            ..self
        }
    }

    pub fn check_open(&self) -> Result<(), Refusal> {
        self.options().window().check_open("quest", self.read_at)
    }

    /// Whether its window hides it from players. One that was taken is past that.
    pub fn is_hidden(&self) -> bool {
        matches!(self.lifecycle.state, QuestState::Available | QuestState::Cancelled)
            && !self.options().window().is_open(self.read_at)
    }

    pub fn seats(&self) -> Option<i64> {
        self.options().seats.map(Seats::get)
    }

    pub fn has_seats(&self) -> bool {
        self.seats().is_some()
    }

    pub fn starts_at(&self) -> Option<DateTime<Utc>> {
        self.options().starts_at.map(StartTime::get)
    }

    pub fn max_hunters(&self) -> i64 {
        self.seats().unwrap_or(self.rank().max_hunters)
    }

    pub fn min_power_each(&self) -> i64 {
        self.options().least_power_each(self.rank())
    }

    pub fn max_power_each(&self) -> Option<i64> {
        self.options().max_power_each.map(PowerEach::get)
    }

    /// The items that each participant receives.
    pub fn loot(&self) -> Vec<NamedItemQuantity> {
        self.options().loot.iter().map(|stack| self.items.lot(*stack)).collect()
    }

    /// The quest to record in `last_completions` when this one is completed, if a condition can depend on it.
    pub fn counts_as(&self) -> Option<QuestId> {
        self.run.as_ref().map(|run| run.of).or(self.is_required.then_some(self.id))
    }

    pub fn rank(&self) -> &Rank {
        self.definition.terms.objective.rank()
    }

    pub fn reward(&self) -> Coppers {
        self.definition.terms.reward
    }

    /// The renown that each participant gains.
    pub fn renown(&self) -> i64 {
        self.definition.terms.renown.map_or(self.rank().renown, Renown::get)
    }

    pub fn check_deletable(&self) -> Result<(), Refusal> {
        if self.lifecycle.state.is_held() {
            let detail = format!("{} holds this quest. Release it before deleting it.", self.lifecycle.status());
            return Err(Code::QuestNotAvailable.because(detail));
        }
        Ok(())
    }
}

#[cfg(test)]
pub mod tests {
    use super::objective::{Custom, Herb, Objective, Target};
    use super::*;
    use crate::domain::{
        economy::money::Amount,
        error::{FieldError, Objection},
        guild::rulebook::tests::classic_ranks,
        types::{text::Name, value::Change},
    };

    fn new_quest(rank: &Rank, reward: Option<i64>) -> NewQuest {
        let name = Name::stored("Moonpetal");
        let target = match rank.herb_rarity {
            Some(rarity) => Target::Herb(Herb { name: name.clone(), rarity, value: None }),
            None => Target::Custom(Custom { name: name.clone(), rank: rank.key.clone(), kind: None }),
        };
        let reward_coppers = reward.map(|reward| Amount::new(reward).unwrap());
        NewQuest { reward_coppers, ..NewQuest::plain(name, Objective::new(target, &rank.edition).unwrap()) }
    }

    fn definition(rank: &Rank, reward: Option<i64>) -> Result<QuestDefinition, FieldError> {
        new_quest(rank, reward).into_definition(|| ExternalId::stored("q"), &rank.edition)
    }

    pub fn quest(rank: &Rank) -> Quest {
        Quest::posted(QuestId(1), Version(1), DateTime::UNIX_EPOCH, definition(rank, None).unwrap(), &rank.edition)
    }

    #[test]
    fn the_reward_defaults_to_the_minimum_and_cannot_be_less() {
        let [c, b, a, s] = classic_ranks();
        for (rank, least) in [(s, 100_000), (a, 20_000), (b, 5_000), (c, 50)] {
            assert_eq!(definition(&rank, None).unwrap().terms.reward, Coppers(least));
            assert!(definition(&rank, Some(least)).is_ok());
            assert_eq!(definition(&rank, Some(least - 1)).unwrap_err().field, "reward_coppers");
        }
    }

    #[test]
    fn a_new_objective_must_still_be_paid_enough() {
        let [c, b, a, _] = classic_ranks();
        let changes = QuestChanges { objective: Change::Set(new_quest(&b, None).objective), ..Default::default() };
        assert!(matches!(quest(&c).edited(&changes), Err(Objection::Invalid(_))));
        assert_eq!(quest(&a).edited(&changes).unwrap().terms.objective.rank(), &b);
    }
}
