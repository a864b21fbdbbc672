//! A quest as the Guild Master posts and edits it.

use chrono::{DateTime, Utc};

use super::{
    ids::{QuestId, Version},
    money::{Amount, Coppers},
    objective::Objective,
    progress::{Progress, QuestState},
    refusal::{Code, FieldError, Objection, Refusal},
    rulebook::{Rank, Rulebook},
    text::{ExternalId, LongText, Metadata, Name},
    value::{Bounded, Change},
};

/// In seconds, up to a year.
pub type TimeLimit = Bounded<1, { 365 * 24 * 60 * 60 }>;

#[derive(Debug, Clone)]
pub struct Quest {
    pub id: QuestId,
    pub version: Version,
    pub created_at: DateTime<Utc>,
    pub notice: Notice,
    pub progress: Progress,
}

/// What the Guild Master says of a quest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub title: Name,
    pub description: Option<LongText>,
    pub external_id: ExternalId,
    pub metadata: Metadata,
    pub terms: Terms,
}

/// The part of a notice that a taker agrees to, and that is fixed from then on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Terms {
    pub objective: Objective,
    pub reward: Coppers,
    pub needs_review: bool,
    pub time_limit: Option<TimeLimit>,
}

#[derive(Debug, Clone)]
pub struct NewQuest {
    pub title: Name,
    pub objective: Objective,
    pub description: Option<LongText>,
    pub reward_coppers: Option<Amount>,
    pub needs_review: Option<bool>,
    pub time_limit_seconds: Option<TimeLimit>,
    pub external_id: Option<ExternalId>,
    pub metadata: Option<Metadata>,
}

#[derive(Debug, Clone, Default)]
pub struct QuestChanges {
    pub title: Change<Name>,
    pub objective: Change<Objective>,
    pub description: Change<Option<LongText>>,
    pub reward_coppers: Change<Amount>,
    pub needs_review: Change<bool>,
    pub time_limit_seconds: Change<Option<TimeLimit>>,
    pub external_id: Change<ExternalId>,
    pub metadata: Change<Metadata>,
}

pub fn check_reward(reward: Coppers, rank: Rank, rules: &Rulebook) -> Result<(), FieldError> {
    let least = rules.quests.of(rank).min_reward;
    if reward >= least {
        return Ok(());
    }
    let message = format!("must be at least {} ({least}) for a rank {rank} quest, not {}", least.0, reward.0);
    Err(FieldError::new("reward_coppers", message))
}

impl NewQuest {
    /// Fills in the defaults.
    pub fn into_notice(self, generate_id: impl FnOnce() -> ExternalId, rules: &Rulebook) -> Result<Notice, FieldError> {
        let rank = self.objective.rank();
        let reward = self.reward_coppers.map_or(rules.quests.of(rank).min_reward, Coppers::from);
        check_reward(reward, rank, rules)?;
        Ok(Notice {
            title: self.title,
            description: self.description,
            external_id: self.external_id.unwrap_or_else(generate_id),
            metadata: self.metadata.unwrap_or_default(),
            terms: Terms {
                objective: self.objective,
                reward,
                needs_review: self.needs_review.unwrap_or(false),
                time_limit: self.time_limit_seconds,
            },
        })
    }
}

impl Quest {
    pub fn rank(&self) -> Rank {
        self.notice.terms.objective.rank()
    }

    pub fn reward(&self) -> Coppers {
        self.notice.terms.reward
    }

    /// The notice after an edit. Its terms can change only while the quest is available.
    pub fn edited(&self, changes: &QuestChanges, rules: &Rulebook) -> Result<Notice, Objection> {
        let mut notice = self.notice.clone();
        changes.title.apply(&mut notice.title);
        changes.description.apply(&mut notice.description);
        changes.external_id.apply(&mut notice.external_id);
        changes.metadata.apply(&mut notice.metadata);

        let terms = &mut notice.terms;
        changes.objective.apply(&mut terms.objective);
        changes.needs_review.apply(&mut terms.needs_review);
        changes.time_limit_seconds.apply(&mut terms.time_limit);
        if let Change::Set(reward) = changes.reward_coppers {
            terms.reward = reward.into();
        }

        if *terms != self.notice.terms && self.progress.state != QuestState::Available {
            return Err(Objection::Refused(Code::QuestNotAvailable.because(format!(
                "This quest is {}, so only its title, description, external_id and metadata can change.",
                self.progress.state
            ))));
        }
        check_reward(terms.reward, terms.objective.rank(), rules).map_err(Objection::Invalid)?;
        Ok(notice)
    }

    pub fn may_be_deleted(&self) -> Result<(), Refusal> {
        if self.progress.state.is_held() {
            let detail = format!("{} holds this quest. Abandon it before deleting it.", self.progress.status());
            return Err(Code::QuestNotAvailable.because(detail));
        }
        Ok(())
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::rules::{
        objective::{Herb, Target},
        rulebook::{Rank::*, STANDARD},
    };

    fn new_quest(rank: Rank, reward: Option<i64>) -> NewQuest {
        let name = Name::stored("Moonpetal");
        let herb = Herb { name: name.clone(), rarity: *STANDARD.herb_rarity.of(rank), value: None };
        NewQuest {
            title: name,
            objective: Objective::new(Target::Herb(herb), &STANDARD).unwrap(),
            description: None,
            reward_coppers: reward.map(|reward| Amount::new(reward).unwrap()),
            needs_review: None,
            time_limit_seconds: None,
            external_id: None,
            metadata: None,
        }
    }

    fn notice(rank: Rank, reward: Option<i64>) -> Result<Notice, FieldError> {
        new_quest(rank, reward).into_notice(|| ExternalId::stored("q"), &STANDARD)
    }

    pub fn quest(rank: Rank) -> Quest {
        Quest {
            id: QuestId(1),
            version: Version(1),
            created_at: DateTime::UNIX_EPOCH,
            notice: notice(rank, None).unwrap(),
            progress: Progress::AVAILABLE,
        }
    }

    #[test]
    fn the_reward_defaults_to_the_minimum_and_cannot_be_less() {
        for (rank, least) in [(S, 100_000), (A, 20_000), (B, 5_000), (C, 50)] {
            assert_eq!(notice(rank, None).unwrap().terms.reward, Coppers(least));
            assert!(notice(rank, Some(least)).is_ok());
            assert_eq!(notice(rank, Some(least - 1)).unwrap_err().field, "reward_coppers");
        }
    }

    #[test]
    fn a_new_objective_must_still_be_paid_enough() {
        let changes = QuestChanges { objective: Change::Set(new_quest(B, None).objective), ..Default::default() };
        assert!(matches!(quest(C).edited(&changes, &STANDARD), Err(Objection::Invalid(_))));
        assert_eq!(quest(A).edited(&changes, &STANDARD).unwrap().terms.objective.rank(), B);
    }
}
