//! A quest as the Guild Master posts and edits it.

pub mod eligibility;
pub mod history;
pub mod lifecycle;
pub mod objective;
pub mod options;
pub mod party_suggestion;
pub mod payout;
pub mod sign_up;
pub mod state;
pub mod tasks;

use chrono::{DateTime, Utc};

use self::{
    objective::{Objective, Ranked},
    options::{PowerEach, Prerequisites, QuestLoot, QuestOptions, Repeat, Seats, StartTime, Tasks},
    state::{Lifecycle, QuestState},
};
use super::{
    economy::{
        item::{Catalog, NamedItemQuantity},
        money::{Amount, Coppers},
    },
    error::{Code, FieldError, Objection, Refusal},
    guild::rulebook::{Rank, RankRules, Renown, Rulebook, Rules},
    types::{
        ids::{QuestId, Version},
        text::{ExternalId, LongText, Metadata, Name},
        value::{Bounded, Change},
    },
};

/// In seconds, up to a year.
pub type TimeLimit = Bounded<1, { 365 * 24 * 60 * 60 }>;

#[derive(Debug, Clone)]
pub struct Quest {
    pub id: QuestId,
    pub version: Version,
    pub created_at: DateTime<Utc>,
    pub notice: QuestDefinition,
    pub progress: Lifecycle,
    /// The guild's rules now, whose coins it is shown in. Its rank may be of an earlier edition.
    pub rules: Rules,
    pub run: Option<Run>,
    /// How many have signed up, seated or waiting.
    pub signed_up: i64,
    /// Whether another quest has ever required it.
    pub is_required: bool,
    /// The items of its loot, as they are named now.
    pub items: Catalog,
}

/// The standing quest that a run was taken from, as it was named then.
#[derive(Debug, Clone)]
pub struct Run {
    pub of: QuestId,
    pub of_external_id: ExternalId,
}

/// What the Guild Master says of a quest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QuestDefinition {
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
    /// `None` gives the rank's.
    pub renown: Option<Renown>,
    pub needs_review: bool,
    pub time_limit: Option<TimeLimit>,
    pub extras: QuestOptions,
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
}

pub fn check_reward(reward: Coppers, rank: &RankRules, book: &Rulebook) -> Result<(), FieldError> {
    let least = rank.min_reward_coppers;
    if reward.0 >= least {
        return Ok(());
    }
    let message = format!(
        "must be at least {least} ({}) for {}, not {}",
        book.money(Coppers(least)),
        rank.a_quest().replacen('A', "a", 1),
        reward.0
    );
    Err(FieldError::new("reward_coppers", message))
}

impl Terms {
    /// The place of the rank that these terms have in a book, if they fit it.
    pub fn place_in(&self, book: &Rulebook) -> Result<usize, FieldError> {
        let place = self.objective.target().rank(book)?;
        if let Some(rank) = book.ranks.get(place) {
            check_reward(self.reward, rank, book)?;
            self.extras.check_power_range(rank, book)?;
        }
        Ok(place)
    }

    /// For a quest on the board. If they no longer fit the rules, they stay as they were.
    pub fn rank_anew(&mut self, rules: &Rules) {
        if let Ok(place) = self.place_in(rules) {
            self.objective = Objective::stored(self.objective.target().clone(), &rules.rank_at(place));
        }
    }
}

impl NewQuest {
    /// With all else left out.
    pub fn plain(title: Name, objective: Objective) -> Self {
        Self {
            title,
            objective,
            description: None,
            reward_coppers: None,
            renown: None,
            needs_review: None,
            time_limit_seconds: None,
            external_id: None,
            metadata: None,
            loot: QuestLoot::default(),
            repeat: None,
            requires: Prerequisites::default(),
            tasks: Tasks::default(),
            seats: None,
            starts_at: None,
            min_power_each: None,
            max_power_each: None,
        }
    }

    /// Fills in the defaults.
    pub fn into_notice(
        self,
        generate_id: impl FnOnce() -> ExternalId,
        rules: &Rulebook,
    ) -> Result<QuestDefinition, FieldError> {
        let rank = self.objective.rank();
        let reward = self.reward_coppers.map_or(Coppers(rank.min_reward_coppers), Coppers::from);
        check_reward(reward, &rank, rules)?;
        let Self { loot, repeat, requires, tasks, seats, starts_at, min_power_each, max_power_each, .. } = self;
        let extras = QuestOptions { loot, repeat, requires, tasks, seats, starts_at, min_power_each, max_power_each };
        let needs_review = self.needs_review.unwrap_or(rules.review_by_default);
        extras.check(needs_review, &rank, rules)?;
        Ok(QuestDefinition {
            title: self.title,
            description: self.description,
            external_id: self.external_id.unwrap_or_else(generate_id),
            metadata: self.metadata.unwrap_or_default(),
            terms: Terms {
                objective: self.objective,
                reward,
                renown: self.renown,
                needs_review,
                time_limit: self.time_limit_seconds,
                extras,
            },
        })
    }
}

impl Quest {
    /// As it stands on the board, with nobody signed up.
    pub fn posted(
        id: QuestId,
        version: Version,
        created_at: DateTime<Utc>,
        notice: QuestDefinition,
        rules: &Rules,
    ) -> Self {
        let (progress, items) = (Lifecycle::AVAILABLE, Catalog::default());
        Self {
            id,
            version,
            created_at,
            notice,
            progress,
            rules: rules.clone(),
            run: None,
            signed_up: 0,
            is_required: false,
            items,
        }
    }

    pub fn extras(&self) -> &QuestOptions {
        &self.notice.terms.extras
    }

    /// Whether taking it gives a run.
    pub fn is_standing(&self) -> bool {
        self.extras().repeat.is_some() && self.run.is_none()
    }

    pub fn seats(&self) -> Option<i64> {
        self.extras().seats.map(Seats::get)
    }

    pub fn has_seats(&self) -> bool {
        self.seats().is_some()
    }

    pub fn starts_at(&self) -> Option<DateTime<Utc>> {
        self.extras().starts_at.map(StartTime::get)
    }

    pub fn max_hunters(&self) -> i64 {
        self.seats().unwrap_or(self.rank().max_hunters)
    }

    pub fn min_power_each(&self) -> i64 {
        self.extras().least_power_each(self.rank())
    }

    pub fn max_power_each(&self) -> Option<i64> {
        self.extras().max_power_each.map(PowerEach::get)
    }

    /// What each who goes gets.
    pub fn loot(&self) -> Vec<NamedItemQuantity> {
        self.extras().loot.iter().map(|stack| self.items.lot(*stack)).collect()
    }

    /// The quest that completing this one counts as, if any condition can ask about it.
    pub fn deed(&self) -> Option<QuestId> {
        self.run.as_ref().map(|run| run.of).or(self.is_required.then_some(self.id))
    }

    pub fn rank(&self) -> &Rank {
        self.notice.terms.objective.rank()
    }

    pub fn reward(&self) -> Coppers {
        self.notice.terms.reward
    }

    /// What each who goes gains.
    pub fn renown(&self) -> i64 {
        self.notice.terms.renown.map_or(self.rank().renown, Renown::get)
    }

    /// The notice after an edit. Its terms can change only while the quest is available.
    pub fn edited(&self, changes: &QuestChanges) -> Result<QuestDefinition, Objection> {
        let mut notice = self.notice.clone();
        changes.title.apply(&mut notice.title);
        changes.description.apply(&mut notice.description);
        changes.external_id.apply(&mut notice.external_id);
        changes.metadata.apply(&mut notice.metadata);

        let terms = &mut notice.terms;
        // What is sent back as it was read is no change, though the rules may have changed since.
        if changes.objective.value().is_some_and(|new| new.target() != terms.objective.target()) {
            changes.objective.apply(&mut terms.objective);
        }
        // An answer shows the rank's values where the quest has none, so those may be sent back where none can be set.
        let is_available = self.progress.state == QuestState::Available;
        if is_available || changes.renown.value().is_some_and(|new| new.map(Renown::get) != Some(self.renown())) {
            changes.renown.apply(&mut terms.renown);
        }
        changes.needs_review.apply(&mut terms.needs_review);
        changes.time_limit_seconds.apply(&mut terms.time_limit);
        if let Change::Set(reward) = changes.reward_coppers {
            terms.reward = reward.into();
        }
        let extras = &mut terms.extras;
        changes.loot.apply(&mut extras.loot);
        changes.repeat.apply(&mut extras.repeat);
        changes.requires.apply(&mut extras.requires);
        changes.tasks.apply(&mut extras.tasks);
        changes.seats.apply(&mut extras.seats);
        changes.starts_at.apply(&mut extras.starts_at);
        changes.max_power_each.apply(&mut extras.max_power_each);
        if (is_available && extras.seats.is_some())
            || changes.min_power_each.value().is_some_and(|new| new.map(PowerEach::get) != Some(self.min_power_each()))
        {
            changes.min_power_each.apply(&mut extras.min_power_each);
        }

        if *terms != self.notice.terms && !is_available {
            return Err(Objection::Refused(Code::QuestNotAvailable.because(format!(
                "This quest is {}, so only its title, description, external_id and metadata can change.",
                self.progress.state
            ))));
        }
        if is_available {
            terms.rank_anew(&self.rules);
        }
        check_reward(terms.reward, terms.objective.rank(), &self.rules).map_err(Objection::Invalid)?;
        if *terms != self.notice.terms {
            terms.extras.check(terms.needs_review, terms.objective.rank(), &self.rules).map_err(Objection::Invalid)?;
        }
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
    use super::objective::{Custom, Herb, Target};
    use super::*;
    use crate::domain::guild::rulebook::tests::classic_ranks;

    fn new_quest(rank: &Rank, reward: Option<i64>) -> NewQuest {
        let name = Name::stored("Moonpetal");
        let target = match rank.herb_rarity {
            Some(rarity) => Target::Herb(Herb { name: name.clone(), rarity, value: None }),
            None => Target::Custom(Custom { name: name.clone(), rank: rank.key.clone(), kind: None }),
        };
        let reward_coppers = reward.map(|reward| Amount::new(reward).unwrap());
        NewQuest { reward_coppers, ..NewQuest::plain(name, Objective::new(target, &rank.edition).unwrap()) }
    }

    fn notice(rank: &Rank, reward: Option<i64>) -> Result<QuestDefinition, FieldError> {
        new_quest(rank, reward).into_notice(|| ExternalId::stored("q"), &rank.edition)
    }

    pub fn quest(rank: &Rank) -> Quest {
        Quest::posted(QuestId(1), Version(1), DateTime::UNIX_EPOCH, notice(rank, None).unwrap(), &rank.edition)
    }

    #[test]
    fn the_reward_defaults_to_the_minimum_and_cannot_be_less() {
        let [c, b, a, s] = classic_ranks();
        for (rank, least) in [(s, 100_000), (a, 20_000), (b, 5_000), (c, 50)] {
            assert_eq!(notice(&rank, None).unwrap().terms.reward, Coppers(least));
            assert!(notice(&rank, Some(least)).is_ok());
            assert_eq!(notice(&rank, Some(least - 1)).unwrap_err().field, "reward_coppers");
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
