//! A sheet of quests: what each row makes or changes.

mod definition;
mod matching;
mod objective;
mod options;

use std::collections::HashMap;

pub use self::matching::Matches;
pub(super) use self::objective::parts;
pub use self::options::{Links, REQUIRES, mentions, stand_in};
use self::{matching::Match, objective::objective, options::LOOT};
use super::{
    Layout, Row,
    cells::{entry::Entry, list},
    report::{FieldChange, Report, WarningCode, differing},
};
use crate::domain::{
    economy::money::Amount,
    error::{FieldError, Objection},
    guild::rulebook::{Renown, Rules},
    quest::{
        NewQuest, Quest, QuestChanges, QuestDefinition, Terms, TimeLimit,
        objective::{Objective, QuestType, Target},
        options::QuestOptions,
        state::QuestState,
    },
    types::{
        ids::QuestId,
        text::{ExternalId, LongText, Metadata},
        value::{Change, Word},
    },
};

const FIELDS: &[&str] = &[
    "title",
    "type",
    "target",
    "rarity",
    "value",
    "price",
    "destination",
    "power",
    "reward",
    "description",
    "needs_review",
    "time_limit_seconds",
    "external_id",
    "metadata",
    "state",
    "custom_kind",
    "renown_reward",
    LOOT,
    "repeat_every",
    REQUIRES,
    "tasks_json",
    "sign_up_seats",
    "starts_at",
    "min_power_each",
    "max_power_each",
    "run_of",
    "rank",
];

const READ_ONLY: &[&str] = &[
    "id",
    "status",
    "result",
    "note",
    "created_at",
    "taken_at",
    "due_at",
    "completed_at",
    "hunters",
    "run_of",
    "rank",
];

/// The classic game has no custom quests, so every rank follows from a quest's target.
pub fn layout(rules: &Rules) -> &'static Layout {
    const OWN_GAME: Layout =
        Layout { fields: FIELDS, read_only: READ_ONLY.split_at(READ_ONLY.len() - 1).0, ..CLASSIC_LAYOUT };
    if rules.is_classic() { &CLASSIC_LAYOUT } else { &OWN_GAME }
}

const CLASSIC_LAYOUT: Layout = Layout {
    fields: FIELDS.split_at(FIELDS.len() - 1).0,
    read_only: READ_ONLY,
    worded: [None, Some("renown_reward")],
    in_coins: "reward",
    money: &[("price", "price_coppers"), ("reward", "reward_coppers")],
    keys: &["title", "external_id"],
    is_data: |row| row.peek("title").is_some() && row.word::<QuestType>("type").value().is_some(),
};

/// A quest as one row leaves it.
#[derive(Debug)]
pub struct Line<'q> {
    pub row: u32,
    pub before: Option<&'q Quest>,
    pub notice: QuestDefinition,
}

impl Line<'_> {
    pub fn changes_chain(&self) -> bool {
        *self.notice.terms.extras.requires != *self.before.map_or(&[][..], |quest| &quest.extras().requires)
    }
}

/// What some rows do to the quests that they name.
#[derive(Debug, Default)]
pub struct Batch<'q> {
    /// Those that make or change one.
    pub lines: Vec<Line<'q>>,
    unchanged: usize,
    ignored: usize,
}

impl Batch<'_> {
    /// `required` has the external ids of the quests that the changed ones required.
    pub fn report_to(&self, rows: &[Row], required: &HashMap<QuestId, ExternalId>, report: &mut Report) {
        for Line { row, before, notice } in &self.lines {
            let typed = |field: &str| rows.iter().find(|it| it.number() == *row)?.peek(field);
            let change = |quest: &Quest, field, old: Option<String>, new: Option<String>| {
                let old = match field {
                    LOOT => list::write(quest.loot().iter().map(|lot| (lot.name.as_str(), lot.quantity))),
                    REQUIRES => list::write(
                        quest.extras().requires.iter().filter_map(|id| Some((required.get(id)?.as_str(), 1))),
                    ),
                    _ => return FieldChange::new(field, old, new),
                };
                FieldChange::new(field, Some(old).filter(|old| !old.is_empty()), new.and(typed(field)))
            };
            match before {
                None => report.create(*row, &notice.title),
                Some(quest) => report.update(*row, &notice.title, || {
                    let [old, new] = [&quest.notice, notice].map(|notice| definition::cells(notice, &quest.rules));
                    let differing = old.into_iter().zip(new).filter(|(old, new)| old != new);
                    differing.map(|((field, old), (_, new))| change(quest, field, old, new)).collect()
                }),
            }
        }
        report.unchanged += self.unchanged;
        report.ignored_rows += self.ignored;
    }
}

/// A completed quest or a run is a record of play, and nothing to post.
fn is_played(row: &Row) -> bool {
    row.peek("run_of").is_some()
        || row.peek("state").is_some_and(|state| QuestState::parse(state) == Ok(QuestState::Completed))
}

pub fn external_id(row: &Row) -> Option<ExternalId> {
    row.key("external_id")
}

/// Reads the rows of one file, in order.
pub struct Reader<'l> {
    rules: Rules,
    pub links: &'l Links,
    matches: Matches,
    generate_id: fn() -> ExternalId,
    first_rows: HashMap<ExternalId, u32>,
}

impl<'l> Reader<'l> {
    pub fn new(rules: &Rules, links: &'l Links, matches: Matches, generate_id: fn() -> ExternalId) -> Self {
        Self { rules: rules.clone(), links, matches, generate_id, first_rows: HashMap::new() }
    }

    /// Rows that are not counted in it have noted their problems. The same rows may be read again.
    pub fn batch<'q>(&mut self, rows: &[Row], known: &'q [Quest]) -> Batch<'q> {
        let known: HashMap<_, _> = known.iter().map(|quest| (&quest.notice.external_id, quest)).collect();
        let mut batch = Batch::default();
        for row in rows {
            row.forget_notes();
            let before = external_id(row).and_then(|id| known.get(&id).copied());
            let is_run = row.peek("run_of").is_some() || before.is_some_and(|quest| quest.run.is_some());
            if is_run || is_played(row) {
                let (field, what) =
                    if is_run { ("run_of", "a run of a standing quest") } else { ("state", "a completed quest") };
                row.warn(WarningCode::RowIgnored, field, format!("This row is not imported: it is {what}."));
                batch.ignored += 1;
                continue;
            }
            match self.notice(row, before) {
                None => {}
                Some(notice) if before.is_some_and(|quest| quest.notice == notice) => batch.unchanged += 1,
                Some(notice) if external_id(row).is_none() => self.add_unless_matched(row, notice, &mut batch),
                Some(notice) => batch.lines.push(Line { row: row.number(), before, notice }),
            }
        }
        batch
    }

    fn add_unless_matched(&mut self, row: &Row, notice: QuestDefinition, batch: &mut Batch) {
        match self.matches.take(row.number(), &notice, &self.rules) {
            Match::Open => batch.unchanged += 1,
            Match::Completed => {
                let message = "This row is not imported: it is a quest that has been completed. \
                               To post it again, give it a new external_id.";
                row.warn(WarningCode::RowIgnored, "title", message);
                batch.ignored += 1;
            }
            found => {
                if found == Match::TitleOnly {
                    let message = "This row makes a new quest, though the board has one with its title.";
                    row.warn(WarningCode::NoExternalId, "external_id", message);
                }
                batch.lines.push(Line { row: row.number(), before: None, notice });
            }
        }
    }

    /// The quest as the row wants it; none if the row has noted a problem. `known` has the row's external id.
    pub(super) fn notice(&mut self, row: &Row, known: Option<&Quest>) -> Option<QuestDefinition> {
        if known.is_some() {
            row.drop_defaults();
        }
        let external_id = row.name("external_id", known.map(|quest| &quest.notice.external_id)).value();
        if let Some(id) = &external_id {
            let first = *self.first_rows.entry(id.clone()).or_insert(row.number());
            if first != row.number() {
                row.object("external_id", format!("is already in row {first}"));
            }
        }
        let before = known.map(|quest| &quest.notice);
        let title = before.map(|notice| &notice.title);
        let title = row.required("title", row.name("title", title), title);
        let objective = objective(row, before.map(|notice| &notice.terms.objective), &self.rules);
        let renown = row.whole("renown_reward", Renown::new);
        let reward = row.money("reward");
        let description = row.text::<LongText>("description");
        let needs_review = row.yes_or_no("needs_review");
        let time_limit = row.whole("time_limit_seconds", TimeLimit::new);
        let metadata = row.metadata("metadata");
        let extras = self.links.changes(row);
        let (title, objective) = title.zip(objective).filter(|_| row.is_sound())?;

        let Some(quest) = known else {
            let new = NewQuest {
                description: description.value(),
                reward_coppers: reward.value(),
                renown: renown.value(),
                needs_review: needs_review.value(),
                time_limit_seconds: time_limit.value(),
                external_id,
                metadata: metadata.value(),
                loot: or_default(extras.loot),
                repeat: or_default(extras.repeat),
                requires: or_default(extras.requires),
                tasks: or_default(extras.tasks),
                seats: or_default(extras.seats),
                starts_at: or_default(extras.starts_at),
                min_power_each: or_default(extras.min_power_each),
                max_power_each: or_default(extras.max_power_each),
                title,
                objective,
            };
            return new.into_notice(self.generate_id, &self.rules).map_err(|error| object(row, error)).ok();
        };
        // A sheet cannot tell an empty description from none.
        let stays_empty = description == Entry::Blank
            && quest.notice.description.as_ref().is_some_and(|text| text.as_str().is_empty());
        let least_reward = Amount::new(objective.rank().min_reward_coppers);
        let mut changes = QuestChanges {
            title: Change::Set(title),
            objective: Change::Set(objective),
            description: if stays_empty { Change::Keep } else { description.or_none() },
            reward_coppers: reward.or(least_reward.map_err(|cause| row.object("reward", cause)).ok()?),
            renown: renown.or_none(),
            needs_review: needs_review.or(self.rules.review_by_default),
            time_limit_seconds: time_limit.or_none(),
            external_id: Change::Keep,
            metadata: metadata.or(Metadata::default()),
            ..extras
        };
        if quest.progress.state == QuestState::Completed {
            keep_what_was_paid(row, quest, &mut changes);
        }
        match quest.edited(&changes) {
            Ok(notice) => return Some(notice),
            Err(Objection::Invalid(error)) => object(row, error),
            Err(Objection::Refused(refusal)) => {
                row.object(changed_term(&quest.notice.terms, &changes), format!("cannot change. {}", refusal.detail))
            }
        }
        None
    }
}

/// Settling a quest may change its reward and renown, and that is for good.
fn keep_what_was_paid(row: &Row, quest: &Quest, changes: &mut QuestChanges) {
    let warn = |field, paid: String, said: String| {
        let message = format!("{} was completed for {paid}, though the file says {said}.", quest.notice.title);
        row.warn(WarningCode::ProgressIgnored, field, message);
    };
    if let Change::Set(said) = std::mem::take(&mut changes.reward_coppers)
        && said.get() != quest.reward().0
    {
        warn("reward", quest.rules.money(quest.reward()), quest.rules.money(said.into()));
    }
    if let Change::Set(said) = std::mem::take(&mut changes.renown)
        && let said = said.map_or(quest.rank().renown, Renown::get)
        && said != quest.renown()
    {
        warn("renown_reward", format!("{} {}", quest.renown(), quest.rules.words.renown), said.to_string());
    }
}

fn or_default<T: Default>(change: Change<T>) -> T {
    if let Change::Set(value) = change { value } else { T::default() }
}

fn object(row: &Row, error: FieldError) {
    row.object(column_of(&error.field), error.message);
}

/// The rules name fields as JSON does.
pub fn column_of(path: &str) -> &'static str {
    match path.split('.').next().unwrap_or(path).trim_end_matches("_coppers") {
        "loot" => LOOT,
        "repeat" => "repeat_every",
        "requires" => REQUIRES,
        "tasks" => "tasks_json",
        name => FIELDS.iter().find(|field| **field == name).unwrap_or(&"row"),
    }
}

/// The column to blame when a row changes the terms of a quest that is off the board.
fn changed_term(terms: &Terms, changes: &QuestChanges) -> &'static str {
    let before = terms.objective.target();
    match (before, changes.objective.value().map_or(before, Objective::target)) {
        (old, new) if old.quest_type() != new.quest_type() => "type",
        (Target::Herb(old), Target::Herb(new)) if old.rarity != new.rarity => "rarity",
        (Target::Herb(old), Target::Herb(new)) if old.value != new.value => "value",
        (Target::Goods(old), Target::Goods(new)) if old.price_coppers != new.price_coppers => "price",
        (Target::Goods(old), Target::Goods(new)) if old.destination != new.destination => "destination",
        (Target::Monster(old), Target::Monster(new)) if old.power != new.power => "power",
        (Target::Custom(old), Target::Custom(new)) if old.rank != new.rank => "rank",
        (old, new) if old.custom_kind() != new.custom_kind() => "custom_kind",
        (old, new) if old != new => "target",
        _ if changes.renown.value().is_some_and(|&new| new != terms.renown) => "renown_reward",
        _ if changes.needs_review.value().is_some_and(|&new| new != terms.needs_review) => "needs_review",
        _ if changes.time_limit_seconds.value().is_some_and(|&new| new != terms.time_limit) => "time_limit_seconds",
        _ => changed_extras(&terms.extras, changes).first().unwrap_or(&"reward"),
    }
}

fn changed_extras(old: &QuestOptions, changes: &QuestChanges) -> Vec<&'static str> {
    fn differs<T: PartialEq>(change: &Change<T>, old: &T) -> bool {
        change.value().is_some_and(|new| new != old)
    }
    differing([
        (LOOT, differs(&changes.loot, &old.loot)),
        ("repeat_every", differs(&changes.repeat, &old.repeat)),
        (REQUIRES, differs(&changes.requires, &old.requires)),
        ("tasks_json", differs(&changes.tasks, &old.tasks)),
        ("sign_up_seats", differs(&changes.seats, &old.seats)),
        ("starts_at", differs(&changes.starts_at, &old.starts_at)),
        ("min_power_each", differs(&changes.min_power_each, &old.min_power_each)),
        ("max_power_each", differs(&changes.max_power_each, &old.max_power_each)),
    ])
}
