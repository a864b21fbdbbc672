//! The columns of a quest that a plain one leaves empty.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use crate::{
    domain::{
        quest::{
            Quest, Run,
            options::QuestOptions,
            state::{Participant, TakenBy, TakerKind},
        },
        types::{
            ids::{QuestId, UserId},
            text::{ExternalId, Name},
            value::Word,
        },
    },
    store::{Result, schema::quest_extras},
};

pub(in crate::store) const UNDATED: i64 = i64::MAX;

/// Its place in the lists of quests with seats.
pub(in crate::store) fn session_at(extras: &QuestOptions) -> Option<i64> {
    extras.seats.map(|_| extras.starts_at.map_or(UNDATED, |time| time.get().timestamp_micros()))
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = quest_extras, treat_none_as_null = true, treat_none_as_default_value = false)]
pub(in crate::store) struct ExtrasRow {
    extras: Option<String>,
    gate: i64,
    repeat: Option<String>,
    requires: Option<Vec<i64>>,
    session_at: Option<i64>,
}

impl From<&QuestOptions> for ExtrasRow {
    fn from(terms: &QuestOptions) -> Self {
        Self {
            extras: (*terms != QuestOptions::default()).then(|| serde_json::json!(terms).to_string()),
            gate: if terms.seats.is_some() { 2 } else { terms.is_conditional().into() },
            repeat: terms.repeat.map(|repeat| repeat.as_str().to_owned()),
            requires: (!terms.requires.is_empty()).then(|| terms.requires.iter().map(|id| id.0).collect()),
            session_at: self::session_at(terms),
        }
    }
}

/// Those that an available quest can have.
#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = quest_extras)]
pub(in crate::store) struct PostedExtrasRow {
    extras: Option<String>,
    pub signed_up: i64,
}

impl PostedExtrasRow {
    pub(super) fn terms(&self) -> Result<QuestOptions> {
        let read = self.extras.as_deref().map(serde_json::from_str::<QuestOptions>).transpose();
        Ok(read.map_err(|error| diesel::result::Error::DeserializationError(error.into()))?.unwrap_or_default())
    }
}

/// Those that a step of a quest needs besides.
#[derive(Queryable, Selectable)]
#[diesel(table_name = quest_extras)]
pub(in crate::store) struct PlayedExtrasRow {
    required: bool,
    run_of: Option<QuestId>,
    run_of_external_id: Option<ExternalId>,
    hunter_ids: Option<Vec<UserId>>,
    hunter_names: Option<Vec<Name>>,
    tasks_done: Option<Vec<i64>>,
    submitted_at: Option<DateTime<Utc>>,
}

impl PlayedExtrasRow {
    /// One who goes alone is stored only as the taker, and a company's name only as its members'.
    pub(super) fn fill(self, quest: &mut Quest) {
        let members = self.hunter_ids.into_iter().flatten().zip(self.hunter_names.into_iter().flatten());
        let progress = &mut quest.progress;
        progress.hunters = members.map(|(id, name)| Participant { id, name }).collect();
        match &mut progress.taken_by {
            Some(by) if by.kind == TakerKind::Hunter => {
                progress.hunters = vec![Participant { id: UserId(by.id), name: by.name.clone() }];
            }
            Some(by) if by.kind == TakerKind::Company => *by = TakenBy::company(quest.id, &progress.hunters),
            _ => {}
        }
        progress.tasks_done = self.tasks_done.unwrap_or_default();
        progress.submitted_at = self.submitted_at;
        quest.run = self.run_of.zip(self.run_of_external_id).map(|(of, of_external_id)| Run { of, of_external_id });
        quest.is_required = self.required;
    }
}
