//! Making a new quest's definition.

use super::{
    definition::{QuestDefinition, Terms, TimeLimit, check_reward},
    editing::QuestChanges,
    objective::Objective,
    options::{
        PowerEach, Prerequisites, QuestLoot, QuestOptions, Repeat, Seating, Seats, SessionDuration, StartTime,
        StreakBonuses, Tasks,
    },
};
use crate::domain::{
    economy::money::{Amount, Coppers},
    error::FieldError,
    guild::rulebook::{Renown, Rulebook},
    types::{
        ids::{ProposalId, UserId},
        text::{ExternalId, Location, LongText, Metadata, Name, TaskKey},
        window::Moment,
    },
};

#[derive(Debug, Clone)]
pub struct NewQuest {
    pub title: Name,
    pub objective: Objective,
    pub description: Option<LongText>,
    pub reward_coppers: Option<Amount>,
    pub renown: Option<Renown>,
    pub needs_review: Option<bool>,
    pub time_limit_seconds: Option<TimeLimit>,
    pub external_id: Option<ExternalId>,
    pub metadata: Option<Metadata>,
    pub loot: QuestLoot,
    pub repeat: Option<Repeat>,
    pub requires: Prerequisites,
    pub tasks: Tasks,
    pub seats: Option<Seats>,
    pub starts_at: Option<StartTime>,
    pub min_power_each: Option<PowerEach>,
    pub max_power_each: Option<PowerEach>,
    pub host_id: Option<UserId>,
    pub duration_seconds: Option<SessionDuration>,
    pub location: Option<Location>,
    pub seating: Option<Seating>,
    pub seating_at: Option<StartTime>,
    pub automatic: Option<bool>,
    pub counts_toward: Option<TaskKey>,
    pub streak_bonus: StreakBonuses,
    pub opens_at: Option<Moment>,
    pub closes_at: Option<Moment>,
    pub proposal_id: Option<ProposalId>,
}

impl NewQuest {
    /// A quest with every optional field left out.
    pub fn plain(title: Name, objective: Objective) -> Self {
        Self::from_changes(title, objective, QuestChanges::default())
    }

    /// A quest with the optional fields that `changes` sets.
    pub fn from_changes(title: Name, objective: Objective, changes: QuestChanges) -> Self {
        Self {
            title,
            objective,
            description: changes.description.value().cloned().flatten(),
            reward_coppers: changes.reward_coppers.value().copied(),
            renown: changes.renown.value().copied().flatten(),
            needs_review: changes.needs_review.value().copied(),
            time_limit_seconds: changes.time_limit_seconds.value().copied().flatten(),
            external_id: changes.external_id.value().cloned(),
            metadata: changes.metadata.value().cloned(),
            loot: changes.loot.value().cloned().unwrap_or_default(),
            repeat: changes.repeat.value().copied().flatten(),
            requires: changes.requires.value().cloned().unwrap_or_default(),
            tasks: changes.tasks.value().cloned().unwrap_or_default(),
            seats: changes.seats.value().copied().flatten(),
            starts_at: changes.starts_at.value().copied().flatten(),
            min_power_each: changes.min_power_each.value().copied().flatten(),
            max_power_each: changes.max_power_each.value().copied().flatten(),
            host_id: changes.host_id.value().copied().flatten(),
            duration_seconds: changes.duration_seconds.value().copied().flatten(),
            location: changes.location.value().cloned().flatten(),
            seating: changes.seating.value().copied().flatten(),
            seating_at: changes.seating_at.value().copied().flatten(),
            automatic: changes.automatic.value().copied().flatten(),
            counts_toward: changes.counts_toward.value().cloned().flatten(),
            opens_at: changes.opens_at.value().copied().flatten(),
            closes_at: changes.closes_at.value().copied().flatten(),
            streak_bonus: changes.streak_bonus.value().cloned().unwrap_or_default(),
            proposal_id: None,
        }
    }

    /// Fills in the defaults and validates the result.
    pub fn into_definition(
        self,
        generate_id: impl FnOnce() -> ExternalId,
        rules: &Rulebook,
    ) -> Result<QuestDefinition, FieldError> {
        let rank = self.objective.rank();
        let reward = self.reward_coppers.map_or(Coppers(rank.min_reward_coppers), Coppers::from);
        check_reward(reward, rank, rules)?;
        let options = QuestOptions {
            loot: self.loot,
            repeat: self.repeat,
            requires: self.requires,
            tasks: self.tasks,
            seats: self.seats,
            starts_at: self.starts_at,
            min_power_each: self.min_power_each,
            max_power_each: self.max_power_each,
            host_id: self.host_id,
            duration_seconds: self.duration_seconds,
            location: self.location,
            seating: self.seating.unwrap_or_default(),
            seating_at: self.seating_at,
            automatic: self.automatic.unwrap_or_default(),
            counts_toward: self.counts_toward,
            streak_bonus: self.streak_bonus,
            opens_at: self.opens_at,
            closes_at: self.closes_at,
        };
        let terms = Terms {
            objective: self.objective,
            reward,
            renown: self.renown,
            needs_review: self.needs_review.unwrap_or(rules.review_by_default && !options.automatic),
            time_limit: self.time_limit_seconds,
            options,
        };
        terms.check_options(rules)?;
        Ok(QuestDefinition {
            title: self.title,
            description: self.description,
            external_id: self.external_id.unwrap_or_else(generate_id),
            metadata: self.metadata.unwrap_or_default(),
            terms,
        })
    }
}
