//! What an officer sets on a quest.

use super::{
    objective::{Objective, Ranked},
    options::QuestOptions,
};
use crate::domain::{
    economy::money::Coppers,
    error::FieldError,
    guild::rulebook::{RankRules, Renown, Rulebook, Rules},
    types::{
        text::{ExternalId, LongText, Metadata, Name},
        value::Bounded,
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
    pub(super) fn check_options(&self, rulebook: &Rulebook) -> Result<(), FieldError> {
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
    pub fn rank_index_in(&self, rulebook: &Rulebook) -> Result<usize, FieldError> {
        let index = self.objective.target().rank(rulebook)?;
        if let Some(rank) = rulebook.ranks.get(index) {
            check_reward(self.reward, rank, rulebook)?;
            self.options.check_power_range(rank, rulebook)?;
        }
        Ok(index)
    }

    /// Ranks an available quest under the current rules. Terms that are not valid under them keep their old rank.
    pub fn rerank(&mut self, rules: &Rules) {
        if let Ok(index) = self.rank_index_in(rules) {
            self.objective = Objective::stored(self.objective.target().clone(), &rules.rank_at(index));
        }
    }
}
