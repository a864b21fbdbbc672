//! Loads all that most reports of progress need, in one query for a whole batch.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::{
    QuestRow,
    counter::{CounterRow, TallyRow, into_counter, into_tally},
    into_quests,
};
use crate::{
    domain::{
        event::HunterRef,
        quest::{
            Quest,
            counter::{Counter, Tally},
        },
        types::{ids::UserId, text::TaskKey},
    },
    store::{
        Db, Result,
        db::{
            batch::{key_column, rows_for_each},
            column::array_text,
            statement::columns,
        },
        scope::Scope,
    },
};

pub struct ReportKey<'a> {
    pub scope: Scope<'a>,
    /// An event names whoever sent the request.
    pub sender: Option<UserId>,
    pub hunters: &'a [UserId],
    pub key: &'a TaskKey,
}

pub struct ReportedHunter {
    pub player: Option<UserId>,
    /// Neither retired, suspended nor pending.
    pub is_in_play: bool,
    pub tally: Tally,
}

pub struct ProgressContext {
    pub counter: Counter,
    /// Those who exist.
    pub hunters: BTreeMap<UserId, ReportedHunter>,
    /// Those that they hold and that might have tasks, by id, each once.
    pub quests: Vec<Quest>,
    pub sender: Option<HunterRef>,
    pub now: DateTime<Utc>,
}

/// One entry for each report, in order.
pub fn load(db: &mut Db, keys: &[ReportKey]) -> Result<Vec<ProgressContext>> {
    type Shared = (DateTime<Utc>, Option<HunterRef>, Option<CounterRow>);
    type Row = (Shared, (UserId, Option<UserId>, bool), Option<TallyRow>, Option<QuestRow>);
    let found: Vec<Vec<Row>> = rows_for_each(
        db,
        include_str!("progress/report.sql"),
        &[("quest_columns", &columns::<QuestRow>())],
        &[
            ("guild", &key_column(keys, |report| report.scope.guild)),
            ("sender", &key_column(keys, |report| report.sender)),
            ("hunters", &key_column(keys, |report| array_text(report.hunters))),
            ("task", &key_column(keys, |report| report.key.clone())),
        ],
        keys.len(),
    )?;
    let convert = |(report, rows): (&ReportKey, Vec<Row>)| {
        let mut last = Shared::default();
        let mut hunters = BTreeMap::new();
        let mut held = Vec::new();
        for (shared, (hunter, player, is_in_play), tally, quest) in rows {
            last = shared;
            let tally = into_tally(hunter, report.key.clone(), tally)?;
            hunters.insert(hunter, ReportedHunter { player, is_in_play, tally });
            held.extend(quest);
        }
        let mut quests = into_quests(held, db, report.scope.guild, report.scope.rules)?;
        quests.sort_by_key(|quest| quest.id);
        quests.dedup_by_key(|quest| quest.id);
        let (now, sender, counter) = last;
        Ok(ProgressContext { counter: into_counter(report.key, counter)?, hunters, quests, sender, now })
    };
    keys.iter().zip(found).map(convert).collect()
}
