//! The request bodies that post and change a quest.

use serde_json::Value;

use crate::{
    api::input::{Components, Input, Reader, SchemaRef, input},
    domain::{
        economy::money::Amount,
        guild::rulebook::Renown,
        quest::{
            NewQuest, QuestChanges, TimeLimit, check_reward,
            objective::Objective,
            options::{
                PowerEach, Prerequisites, QuestLoot, Repeat, Seating, Seats, SessionDuration, StartTime, StreakBonus,
                StreakBonuses, StreakLength, Task, TaskCount, Tasks,
            },
        },
        types::{
            ids::{ProposalId, UserId},
            text::{ExternalId, Location, LongText, Metadata, Name, TaskKey},
            value::Change,
            window::Moment,
        },
    },
};

input! {
    /// Something to count before the quest can be submitted.
    impl Task as "NewTask" {
        /// What `POST /progress` calls it. Once in a quest.
        key: TaskKey,
        count: TaskCount,
        /// What players read.
        label: Option<Name>,
    }
}

input! {
    /// What is paid on top at every multiple of `streak` periods in a row. It must not be empty.
    struct NewStreakBonus {
        streak: StreakLength,
        amount_coppers: Option<Amount>,
        loot: QuestLoot,
    }
}

impl Input for StreakBonus {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let NewStreakBonus { streak, amount_coppers, loot } = NewStreakBonus::read(value, reader)?;
        Some(Self { streak, amount_coppers: amount_coppers.or(Amount::new(0).ok())?, loot })
    }

    fn schema(components: &mut Components) -> SchemaRef {
        <NewStreakBonus as Input>::schema(components)
    }
}

input! {
    impl NewQuest as "NewQuest" {
        title: Name,
        objective: Objective,
        description: Option<LongText>,
        /// At least the minimum of the quest's rank, which is also the default.
        reward_coppers: Option<Amount>,
        /// The renown that each participant gains. Defaults to the rank's.
        renown: Option<Renown>,
        /// Whether a result waits for a reviewer's approval before it is paid. Left out, the rulebook says.
        needs_review: Option<bool>,
        /// How long its holder has before the quest goes back on the board. Not with `seats`.
        time_limit_seconds: Option<TimeLimit>,
        /// Your own id for it, unique among the guild's quests. Left out, one is generated.
        external_id: Option<ExternalId>,
        metadata: Option<Metadata>,
        /// The items that each participant receives. Each item may appear once.
        loot: QuestLoot,
        /// Makes it repeatable: it stays on the board, and each take creates a run. `always` needs review or tasks.
        repeat: Option<Repeat>,
        /// The quests that each participant must have completed.
        requires: Prerequisites,
        tasks: Tasks,
        /// Only with `repeat` and `tasks`: nobody takes it, and it pays each hunter in the request that fills their tasks.
        automatic: Option<bool>,
        /// Completing it reports 1 to this key for its participants.
        counts_toward: Option<TaskKey>,
        /// Only with a `repeat` of `day`, `week` or `month`.
        streak_bonus: StreakBonuses,
        /// Until then it is hidden from players, and cannot be taken or signed up for.
        opens_at: Option<Moment>,
        /// From then on it is hidden again. Whoever holds it is due by then, unless it is a session.
        closes_at: Option<Moment>,
        /// Makes it a quest to sign up for. It cannot repeat.
        seats: Option<Seats>,
        /// Only with `seats`.
        starts_at: Option<StartTime>,
        /// Only with `seats`. Left out, its rank's.
        min_power_each: Option<PowerEach>,
        /// Only with `seats`.
        max_power_each: Option<PowerEach>,
        /// Only with `seats`: the hunter or the Guild Master who runs it, and needs no seat.
        host_id: Option<UserId>,
        /// Only with `seats`.
        duration_seconds: Option<SessionDuration>,
        /// Only with `seats`. The public board does not show it.
        location: Option<Location>,
        /// Only with `seats`. Left out, `first_come`.
        seating: Option<Seating>,
        /// When `longest_wait` gives out the seats. Left out, 48 hours before the start.
        seating_at: Option<StartTime>,
        /// Only with `seats`: the open proposal that it answers. Those who are interested and eligible are signed up.
        proposal_id: Option<ProposalId>,
    }
    check |reader| {
        // The use case checks this too; here it joins the other bad values in one answer.
        if let (Some(objective), Some(Some(reward))) = (&objective, reward_coppers) {
            reader.accept_rule(check_reward(reward.into(), objective.rank(), &reader.rules));
        }
    }
}

input! {
    /// Fields left out stay; null clears one.
    impl QuestChanges as "QuestChanges" {
        title: Change<Name>,
        objective: Change<Objective>,
        description: Change<Option<LongText>>,
        reward_coppers: Change<Amount>,
        /// Null gives its rank's.
        renown: Change<Option<Renown>>,
        needs_review: Change<bool>,
        time_limit_seconds: Change<Option<TimeLimit>>,
        external_id: Change<ExternalId>,
        metadata: Change<Metadata>,
        loot: Change<QuestLoot>,
        repeat: Change<Option<Repeat>>,
        requires: Change<Prerequisites>,
        tasks: Change<Tasks>,
        automatic: Change<Option<bool>>,
        counts_toward: Change<Option<TaskKey>>,
        streak_bonus: Change<StreakBonuses>,
        opens_at: Change<Option<Moment>>,
        closes_at: Change<Option<Moment>>,
        /// Added seats go to the waiting list, unless they are given by choice. Null removes every sign-up.
        seats: Change<Option<Seats>>,
        starts_at: Change<Option<StartTime>>,
        /// Null gives its rank's.
        min_power_each: Change<Option<PowerEach>>,
        max_power_each: Change<Option<PowerEach>>,
        host_id: Change<Option<UserId>>,
        duration_seconds: Change<Option<SessionDuration>>,
        location: Change<Option<Location>>,
        seating: Change<Option<Seating>>,
        /// Null gives 48 hours before the start.
        seating_at: Change<Option<StartTime>>,
    }
}
