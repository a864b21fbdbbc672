//! Editing a quest's definition.

// `with_changes` names every field, without `..`, so that a new one does not compile until it is handled.
#![deny(unused_variables)]

use super::{
    Quest,
    definition::{QuestDefinition, TimeLimit, check_reward},
    objective::Objective,
    options::{
        PowerEach, Prerequisites, QuestLoot, Repeat, Seating, Seats, SessionDuration, StartTime, StreakBonuses, Tasks,
    },
    state::QuestState,
};
use crate::domain::{
    economy::money::Amount,
    error::{Code, Objection},
    guild::rulebook::Renown,
    types::{
        ids::UserId,
        text::{ExternalId, Location, LongText, Metadata, Name, TaskKey},
        value::Change,
        window::Moment,
    },
};

#[derive(Debug, Clone, Default)]
pub struct QuestChanges {
    pub title: Change<Name>,
    pub objective: Change<Objective>,
    pub description: Change<Option<LongText>>,
    pub reward_coppers: Change<Amount>,
    pub renown: Change<Option<Renown>>,
    pub needs_review: Change<bool>,
    pub time_limit_seconds: Change<Option<TimeLimit>>,
    pub external_id: Change<ExternalId>,
    pub metadata: Change<Metadata>,
    pub loot: Change<QuestLoot>,
    pub repeat: Change<Option<Repeat>>,
    pub requires: Change<Prerequisites>,
    pub tasks: Change<Tasks>,
    pub seats: Change<Option<Seats>>,
    pub starts_at: Change<Option<StartTime>>,
    pub min_power_each: Change<Option<PowerEach>>,
    pub max_power_each: Change<Option<PowerEach>>,
    pub host_id: Change<Option<UserId>>,
    pub duration_seconds: Change<Option<SessionDuration>>,
    pub location: Change<Option<Location>>,
    pub seating: Change<Option<Seating>>,
    pub seating_at: Change<Option<StartTime>>,
    pub automatic: Change<Option<bool>>,
    pub counts_toward: Change<Option<TaskKey>>,
    pub streak_bonus: Change<StreakBonuses>,
    pub opens_at: Change<Option<Moment>>,
    pub closes_at: Change<Option<Moment>>,
}

impl QuestChanges {
    /// Whether it sets a field that the guild's other quests are checked against.
    pub fn may_change_conditions(&self) -> bool {
        self.repeat.value().is_some()
            || self.requires.value().is_some()
            || self.tasks.value().is_some()
            || self.automatic.value().is_some()
            || self.counts_toward.value().is_some()
            || self.opens_at.value().is_some()
            || self.closes_at.value().is_some()
    }
}

impl Quest {
    /// The definition with the changes applied, not yet validated.
    pub fn with_changes(&self, changes: &QuestChanges) -> QuestDefinition {
        let QuestChanges {
            title,
            objective,
            description,
            reward_coppers,
            renown,
            needs_review,
            time_limit_seconds,
            external_id,
            metadata,
            loot,
            repeat,
            requires,
            tasks,
            seats,
            starts_at,
            min_power_each,
            max_power_each,
            host_id,
            duration_seconds,
            location,
            seating,
            seating_at,
            automatic,
            counts_toward,
            streak_bonus,
            opens_at,
            closes_at,
        } = changes;
        let mut definition = self.definition.clone();
        title.apply(&mut definition.title);
        description.apply(&mut definition.description);
        external_id.apply(&mut definition.external_id);
        metadata.apply(&mut definition.metadata);

        let terms = &mut definition.terms;
        // An unchanged target keeps its rank, which may come from an earlier rulebook.
        if objective.value().is_some_and(|new| new.target() != terms.objective.target()) {
            objective.apply(&mut terms.objective);
        }
        // Responses show the rank's `renown` and `min_power_each` when the quest sets none. A client may send those
        // back, so they are not a change where the field cannot be set.
        let is_available = self.lifecycle.state == QuestState::Available;
        if is_available || renown.value().is_some_and(|new| new.map(Renown::get) != Some(self.renown())) {
            renown.apply(&mut terms.renown);
        }
        needs_review.apply(&mut terms.needs_review);
        time_limit_seconds.apply(&mut terms.time_limit);
        if let Change::Set(reward) = *reward_coppers {
            terms.reward = reward.into();
        }
        let options = &mut terms.options;
        loot.apply(&mut options.loot);
        repeat.apply(&mut options.repeat);
        requires.apply(&mut options.requires);
        tasks.apply(&mut options.tasks);
        counts_toward.apply(&mut options.counts_toward);
        opens_at.apply(&mut options.opens_at);
        closes_at.apply(&mut options.closes_at);
        streak_bonus.apply(&mut options.streak_bonus);
        if let Change::Set(automatic) = *automatic {
            options.automatic = automatic.unwrap_or_default();
        }
        seats.apply(&mut options.seats);
        starts_at.apply(&mut options.starts_at);
        max_power_each.apply(&mut options.max_power_each);
        duration_seconds.apply(&mut options.duration_seconds);
        location.apply(&mut options.location);
        // Responses show no host once that hunter is deleted.
        if host_id.value().is_some_and(|new| *new != self.host_id()) || (is_available && self.host.is_none()) {
            options.host_id = host_id.value().copied().flatten();
        }
        if let Change::Set(seating) = *seating {
            options.seating = seating.unwrap_or_default();
            options.seating_at = options.seating_at.filter(|_| options.seating == Seating::LongestWait);
        }
        // Responses show the default time too, and sending that back must not pin it.
        if seating_at.value().is_some_and(|new| new.is_none() || new.map(StartTime::get) != options.seating_time()) {
            seating_at.apply(&mut options.seating_at);
        }
        if (is_available && options.seats.is_some())
            || min_power_each.value().is_some_and(|new| new.map(PowerEach::get) != Some(self.min_power_each()))
        {
            min_power_each.apply(&mut options.min_power_each);
        }
        definition
    }

    /// The definition after an edit. Its terms can change only while the quest is available.
    pub fn edited(&self, changes: &QuestChanges) -> Result<QuestDefinition, Objection> {
        let mut definition = self.with_changes(changes);
        let terms = &mut definition.terms;
        let is_available = self.lifecycle.state == QuestState::Available;
        if *terms != self.definition.terms && !is_available {
            return Err(Objection::Refused(Code::QuestNotAvailable.because(format!(
                "This quest is {}, so its terms are fixed. Its title and description can still change.",
                self.lifecycle.state
            ))));
        }
        if is_available {
            terms.rerank(&self.rules);
        }
        check_reward(terms.reward, terms.objective.rank(), &self.rules).map_err(Objection::Invalid)?;
        if *terms != self.definition.terms {
            terms.check_options(&self.rules).map_err(Objection::Invalid)?;
        }
        Ok(definition)
    }
}
