//! What an officer sets on a quest, and how posting and editing produce it.
//!
//! Each function here names every field, without `..`, so that a new field does not compile until it is handled.

#![deny(unused_variables)]

use super::{
    Quest,
    objective::{Objective, Ranked},
    options::{
        PowerEach, Prerequisites, QuestLoot, QuestOptions, Repeat, Seating, Seats, SessionDuration, StartTime,
        StreakBonuses, Tasks,
    },
    state::QuestState,
};
use crate::domain::{
    economy::money::{Amount, Coppers},
    error::{Code, FieldError, Objection},
    guild::rulebook::{RankRules, Renown, Rulebook, Rules},
    types::{
        ids::{ProposalId, UserId},
        text::{ExternalId, Location, LongText, Metadata, Name, TaskKey},
        value::{Bounded, Change},
        window::Moment,
    },
};

/// In seconds, up to a year.
pub type TimeLimit = Bounded<1, { 365 * 24 * 60 * 60 }>;

/// The fields that an officer sets on a quest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QuestDefinition {
    pub title: Name,
    pub description: Option<LongText>,
    pub external_id: ExternalId,
    pub metadata: Metadata,
    pub terms: Terms,
}

/// The part of a definition that cannot change once the quest is taken.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Terms {
    pub objective: Objective,
    pub reward: Coppers,
    /// `None` uses the rank's value.
    pub renown: Option<Renown>,
    pub needs_review: bool,
    pub time_limit: Option<TimeLimit>,
    pub options: QuestOptions,
}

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

pub fn check_reward(reward: Coppers, rank: &RankRules, rulebook: &Rulebook) -> Result<(), FieldError> {
    let least = rank.min_reward_coppers;
    if reward.0 >= least {
        return Ok(());
    }
    let message = format!(
        "must be at least {least} ({}) for {}, not {}",
        rulebook.money(Coppers(least)),
        rank.a_quest().replacen('A', "a", 1),
        reward.0
    );
    Err(FieldError::new("reward_coppers", message))
}

impl Terms {
    fn check_options(&self, rulebook: &Rulebook) -> Result<(), FieldError> {
        if self.options.seats.is_some() && self.time_limit.is_some() {
            let message = "cannot be set on a quest with seats, which has a duration instead";
            return Err(FieldError::new("time_limit_seconds", message));
        }
        if self.options.automatic && self.time_limit.is_some() {
            return Err(FieldError::new(
                "time_limit_seconds",
                "cannot be set on an automatic quest, which nobody takes",
            ));
        }
        self.options.check(self.needs_review, self.objective.rank(), rulebook)
    }

    /// The index of the rank that these terms have in a rulebook, if they are valid under it.
    pub fn place_in(&self, rulebook: &Rulebook) -> Result<usize, FieldError> {
        let place = self.objective.target().rank(rulebook)?;
        if let Some(rank) = rulebook.ranks.get(place) {
            check_reward(self.reward, rank, rulebook)?;
            self.options.check_power_range(rank, rulebook)?;
        }
        Ok(place)
    }

    /// Ranks an available quest under the current rules. Terms that are not valid under them keep their old rank.
    pub fn rerank(&mut self, rules: &Rules) {
        if let Ok(place) = self.place_in(rules) {
            self.objective = Objective::stored(self.objective.target().clone(), &rules.rank_at(place));
        }
    }
}

impl NewQuest {
    /// A quest with every optional field left out.
    pub fn plain(title: Name, objective: Objective) -> Self {
        Self::from_changes(title, objective, QuestChanges::default())
    }

    /// A quest with the optional fields that `changes` sets.
    pub fn from_changes(title: Name, objective: Objective, changes: QuestChanges) -> Self {
        let QuestChanges {
            title: _,
            objective: _,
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
        Self {
            title,
            objective,
            description: description.value().cloned().flatten(),
            reward_coppers: reward_coppers.value().copied(),
            renown: renown.value().copied().flatten(),
            needs_review: needs_review.value().copied(),
            time_limit_seconds: time_limit_seconds.value().copied().flatten(),
            external_id: external_id.value().cloned(),
            metadata: metadata.value().cloned(),
            loot: loot.value().cloned().unwrap_or_default(),
            repeat: repeat.value().copied().flatten(),
            requires: requires.value().cloned().unwrap_or_default(),
            tasks: tasks.value().cloned().unwrap_or_default(),
            seats: seats.value().copied().flatten(),
            starts_at: starts_at.value().copied().flatten(),
            min_power_each: min_power_each.value().copied().flatten(),
            max_power_each: max_power_each.value().copied().flatten(),
            host_id: host_id.value().copied().flatten(),
            duration_seconds: duration_seconds.value().copied().flatten(),
            location: location.value().cloned().flatten(),
            seating: seating.value().copied().flatten(),
            seating_at: seating_at.value().copied().flatten(),
            automatic: automatic.value().copied().flatten(),
            counts_toward: counts_toward.value().cloned().flatten(),
            opens_at: opens_at.value().copied().flatten(),
            closes_at: closes_at.value().copied().flatten(),
            streak_bonus: streak_bonus.value().cloned().unwrap_or_default(),
            proposal_id: None,
        }
    }

    /// Fills in the defaults and validates the result.
    pub fn into_definition(
        self,
        generate_id: impl FnOnce() -> ExternalId,
        rules: &Rulebook,
    ) -> Result<QuestDefinition, FieldError> {
        let Self {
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
            proposal_id: _,
        } = self;
        let rank = objective.rank();
        let reward = reward_coppers.map_or(Coppers(rank.min_reward_coppers), Coppers::from);
        check_reward(reward, rank, rules)?;
        let options = QuestOptions {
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
            seating: seating.unwrap_or_default(),
            seating_at,
            automatic: automatic.unwrap_or_default(),
            counts_toward,
            streak_bonus,
            opens_at,
            closes_at,
        };
        let needs_review = needs_review.unwrap_or(rules.review_by_default && !options.automatic);
        let terms = Terms { objective, reward, renown, needs_review, time_limit: time_limit_seconds, options };
        terms.check_options(rules)?;
        Ok(QuestDefinition {
            title,
            description,
            external_id: external_id.unwrap_or_else(generate_id),
            metadata: metadata.unwrap_or_default(),
            terms,
        })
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
