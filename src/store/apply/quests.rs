//! The parts of a change set's document that say what becomes of its quests.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::rows::Rows;
use crate::domain::{
    change_set::ChangeSet,
    economy::money::Coppers,
    guild::rulebook::{Rank, Renown},
    quest::{
        Quest,
        state::{QuestState, TakerKind},
    },
    types::{
        ids::{GuildId, QuestId, UserId, Version},
        text::{ExternalId, LongText, Name},
    },
};

/// A plain quest is only ever in the first.
#[derive(Serialize, Default)]
pub struct QuestParts<'a> {
    #[serde(skip_serializing_if = "Rows::is_empty")]
    quests: Rows<ProgressRow<'a>>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    new_runs: Rows<NewRunRow<'a>>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    ended_runs: Rows<EndedRunRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    companies: Rows<CompanyRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    last_completions: Rows<CompletionRow>,
}

impl<'a> QuestParts<'a> {
    pub fn add(&mut self, guild: GuildId, change_set: &'a ChangeSet) {
        self.quests.add(guild, change_set.progressed.iter().map(ProgressRow::from));
        self.new_runs
            .add(guild, change_set.runs.iter().filter_map(|run| NewRunRow::new(&run.quest, run.quest.version)));
        self.last_completions.add(
            guild,
            change_set.paid().filter_map(|(quest, payout)| {
                let taken_at = quest.lifecycle.taken_at;
                Some(CompletionRow { hunter_id: payout.hunter, quest_id: quest.counts_as()?, taken_at })
            }),
        );
        let Some(quest @ Quest { id, version, lifecycle, .. }) = &change_set.quest else { return };
        match (&quest.run, change_set.repeatable) {
            (Some(_), Some((_, version))) => self.new_runs.add(guild, NewRunRow::new(quest, version)),
            (Some(_), None) if lifecycle.state == QuestState::Available => {
                self.ended_runs.add(guild, [EndedRunRow { id: *id, version: version.0 }]);
            }
            _ => self.quests.add(guild, [quest.into()]),
        }
        if quest.has_seats() {
            let holders = lifecycle.hunters.iter().filter(|_| lifecycle.state.is_held());
            let holders = holders.map(|participant| participant.id).collect();
            self.companies.add(guild, [CompanyRow { quest_id: *id, holders }]);
        }
    }

    /// Into the order in which their locks are taken.
    pub fn sort(&mut self) {
        self.quests.sort(|row| row.id);
    }
}

#[derive(Serialize)]
struct ProgressRow<'a> {
    id: QuestId,
    version: i64,
    tier: i64,
    rank: Rank,
    reward: Coppers,
    #[serde(skip_serializing_if = "Option::is_none")]
    renown: Option<Renown>,
    state: QuestState,
    taker_kind: Option<TakerKind>,
    taker_id: Option<i64>,
    taker_name: Option<&'a Name>,
    hunter_id: Option<i64>,
    party_id: Option<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hunter_ids: Vec<UserId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hunter_names: Vec<&'a Name>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tasks_done: &'a [i64],
    result: Option<&'a LongText>,
    note: Option<&'a LongText>,
    taken_at: Option<DateTime<Utc>>,
    due_at: Option<DateTime<Utc>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    submitted_at: Option<DateTime<Utc>>,
    completed_at: Option<DateTime<Utc>>,
}

impl<'a> From<&'a Quest> for ProgressRow<'a> {
    fn from(quest @ Quest { id, version, lifecycle, .. }: &'a Quest) -> Self {
        let taker = lifecycle.taken_by.as_ref();
        let holder = |kind| taker.filter(|by| by.kind == kind && lifecycle.state.is_held()).map(|by| by.id);
        let members = lifecycle.hunters.iter().filter(|_| taker.is_some_and(|by| by.kind != TakerKind::Hunter));
        let (hunter_ids, hunter_names) = members.map(|participant| (participant.id, &participant.name)).unzip();
        Self {
            id: *id,
            version: version.0,
            tier: quest.rank().tier,
            rank: quest.rank().clone(),
            reward: quest.reward(),
            renown: quest.definition.terms.renown,
            state: lifecycle.state,
            taker_kind: taker.map(|by| by.kind),
            taker_id: taker.map(|by| by.id),
            taker_name: taker.map(|by| &by.name),
            hunter_id: holder(TakerKind::Hunter),
            party_id: holder(TakerKind::Party),
            hunter_ids,
            hunter_names,
            tasks_done: &lifecycle.tasks_done,
            result: lifecycle.result.as_ref(),
            note: lifecycle.note.as_ref(),
            taken_at: lifecycle.taken_at,
            due_at: lifecycle.due_at,
            submitted_at: lifecycle.submitted_at.filter(|at| Some(*at) != lifecycle.completed_at),
            completed_at: lifecycle.completed_at,
        }
    }
}

/// The columns in which a run differs from its repeatable quest, whose version it must find.
#[derive(Serialize)]
struct NewRunRow<'a> {
    #[serde(flatten)]
    lifecycle: ProgressRow<'a>,
    run_of: QuestId,
    run_of_external_id: &'a ExternalId,
    external_id: &'a ExternalId,
    created_at: DateTime<Utc>,
    required: bool,
}

impl<'a> NewRunRow<'a> {
    fn new(quest: &'a Quest, version: Version) -> Option<Self> {
        let run = quest.run.as_ref()?;
        Some(Self {
            lifecycle: ProgressRow { version: version.0, ..quest.into() },
            run_of: run.of,
            run_of_external_id: &run.of_external_id,
            external_id: &quest.definition.external_id,
            created_at: quest.created_at,
            required: false,
        })
    }
}

#[derive(Serialize)]
struct EndedRunRow {
    id: QuestId,
    version: i64,
}

#[derive(Serialize)]
struct CompanyRow {
    quest_id: QuestId,
    holders: Vec<UserId>,
}

#[derive(Serialize)]
struct CompletionRow {
    hunter_id: UserId,
    quest_id: QuestId,
    taken_at: Option<DateTime<Utc>>,
}
