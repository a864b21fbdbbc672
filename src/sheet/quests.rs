//! A sheet of quests: what each row makes or changes.

use std::collections::HashMap;

use super::{
    Layout, Row, export, guard,
    report::{Report, WarningCode},
    row::Entry,
};
use crate::rules::{
    money::Amount,
    objective::{Errand, Goods, Herb, Monster, MonsterPower, Objective, QuestType, Target, check_type, type_named},
    progress::QuestState,
    quest::{NewQuest, Notice, Quest, QuestChanges, Terms, TimeLimit},
    refusal::{FieldError, Objection},
    rulebook::{Renown, Rules},
    text::{ExternalId, LongText, Metadata, Name},
    value::{Change, Word},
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
    "rank",
];

const READ_ONLY: &[&str] =
    &["id", "status", "result", "note", "created_at", "taken_at", "due_at", "completed_at", "rank"];

/// The classic game has no custom quests, so every rank follows from a quest's target.
pub fn layout(rules: Rules) -> &'static Layout {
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

/// The columns that belong to one type of quest.
const TYPE_OF_FIELD: [(&str, QuestType); 6] = [
    ("custom_kind", QuestType::Custom),
    ("rarity", QuestType::Gathering),
    ("value", QuestType::Gathering),
    ("price", QuestType::Escort),
    ("destination", QuestType::Escort),
    ("power", QuestType::Subjugation),
];

/// What some rows do to the quests that they name.
#[derive(Debug, Default)]
pub struct Batch<'a> {
    pub new: Vec<Notice>,
    pub edits: Vec<(&'a Quest, Notice)>,
    /// The rows of `new` and of `edits`.
    new_rows: Vec<u32>,
    edit_rows: Vec<u32>,
    unchanged: usize,
    ignored: usize,
}

impl Batch<'_> {
    pub fn report_to(&self, report: &mut Report) {
        let new = self.new_rows.iter().zip(self.new.iter().map(|notice| (None, notice)));
        let edits = self.edit_rows.iter().zip(self.edits.iter().map(|(quest, notice)| (Some(*quest), notice)));
        let mut changes = Vec::from_iter(new.chain(edits));
        changes.sort_by_key(|(row, _)| **row);
        for (&row, (before, notice)) in changes {
            match before {
                None => report.create(row, &notice.title),
                Some(quest) => report.update(row, &notice.title, || export::changed_columns(quest, notice)),
            }
        }
        report.unchanged += self.unchanged;
        report.ignored_rows += self.ignored;
    }
}

fn is_completed(row: &Row) -> bool {
    row.peek("state").is_some_and(|state| QuestState::parse(state) == Ok(QuestState::Completed))
}

pub fn external_id(row: &Row) -> Option<ExternalId> {
    row.key("external_id")
}

/// Reads the rows of one file, in order.
pub struct Reader {
    rules: Rules,
    generate_id: fn() -> ExternalId,
    first_rows: HashMap<ExternalId, u32>,
}

impl Reader {
    pub fn new(rules: Rules, generate_id: fn() -> ExternalId) -> Self {
        Self { rules, generate_id, first_rows: HashMap::new() }
    }

    /// Rows that are not counted in it have noted their problems. The same rows may be read again.
    pub fn batch<'q>(&mut self, rows: &[Row], known: &'q [Quest]) -> Batch<'q> {
        let known: HashMap<_, _> = known.iter().map(|quest| (&quest.notice.external_id, quest)).collect();
        let mut batch = Batch::default();
        for row in rows {
            row.forget_notes();
            if is_completed(row) {
                row.warn(WarningCode::RowIgnored, "state", "This row is not imported: its quest is completed.");
                batch.ignored += 1;
                continue;
            }
            let quest = external_id(row).and_then(|id| known.get(&id).copied());
            match (quest, self.notice(row, quest)) {
                (_, None) => {}
                (None, Some(notice)) => {
                    batch.new.push(notice);
                    batch.new_rows.push(row.number());
                }
                (Some(quest), Some(notice)) if quest.notice == notice => batch.unchanged += 1,
                (Some(quest), Some(notice)) => {
                    batch.edits.push((quest, notice));
                    batch.edit_rows.push(row.number());
                }
            }
        }
        batch
    }

    /// The quest as the row wants it; none if the row has noted a problem. `known` has the row's external id.
    pub(super) fn notice(&mut self, row: &Row, known: Option<&Quest>) -> Option<Notice> {
        let external_id = row.name("external_id", known.map(|quest| &quest.notice.external_id)).value();
        if let Some(id) = &external_id {
            let first = *self.first_rows.entry(id.clone()).or_insert(row.number());
            if first != row.number() {
                row.object("external_id", format!("is already in row {first}"));
            }
        } else {
            let message = "A quest without an external_id is made again each time that this file is imported.";
            row.warn(WarningCode::NoExternalId, "external_id", message);
        }
        let before = known.map(|quest| &quest.notice);
        let title = before.map(|notice| &notice.title);
        let title = row.required("title", row.name("title", title), title);
        let objective = objective(row, before.map(|notice| &notice.terms.objective), self.rules);
        let renown = row.whole("renown_reward", Renown::new);
        let reward = row.money("reward");
        let description = row.text::<LongText>("description");
        let needs_review = row.yes_or_no("needs_review");
        let time_limit = row.whole("time_limit_seconds", TimeLimit::new);
        let metadata = row.metadata("metadata");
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
                ..NewQuest::plain(title, objective)
            };
            return new.into_notice(self.generate_id, self.rules).map_err(|error| object(row, error)).ok();
        };
        // A sheet cannot tell an empty description from none.
        let stays_empty = description == Entry::Blank
            && quest.notice.description.as_ref().is_some_and(|text| text.as_str().is_empty());
        let least_reward = Amount::new(objective.rank().min_reward_coppers);
        let changes = QuestChanges {
            title: Change::Set(title),
            objective: Change::Set(objective),
            description: if stays_empty { Change::Keep } else { description.or_none() },
            reward_coppers: reward.or(least_reward.map_err(|cause| row.object("reward", cause)).ok()?),
            renown: renown.or_none(),
            needs_review: needs_review.or(self.rules.review_by_default),
            time_limit_seconds: time_limit.or_none(),
            external_id: Change::Keep,
            metadata: metadata.or(Metadata::default()),
            ..QuestChanges::default()
        };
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

/// A target spread over a sheet's columns: its name, and itself as the one type that it is.
pub(super) fn parts(target: &Target) -> (&Name, Option<&Herb>, Option<&Goods>, Option<&Monster>) {
    match target {
        Target::Herb(herb) => (&herb.name, Some(herb), None, None),
        Target::Goods(goods) => (&goods.name, None, Some(goods), None),
        Target::Monster(monster) => (&monster.name, None, None, Some(monster)),
        Target::Errand(errand) => (&errand.name, None, None, None),
    }
}

fn objective(row: &Row, stored: Option<&Objective>, rules: Rules) -> Option<Objective> {
    let before = stored.map(Objective::target);
    // Where only one type may be posted, no column need say so.
    let only_type = rules.quest_types.first().copied().filter(|_| rules.quest_types.len() == 1);
    let (name, herb, goods, monster) = match before.map(parts) {
        Some((name, herb, goods, monster)) => (Some(name), herb, goods, monster),
        None => (None, None, None, None),
    };
    let quest_type = row.required(
        "type",
        row.choice("type", |text| type_named(text, rules)),
        before.map(Target::quest_type).or(only_type).as_ref(),
    );
    let name: Option<Name> = row.required("target", row.name("target", name), name);
    let quest_type = quest_type?;
    if before.is_none_or(|before| before.quest_type() != quest_type) {
        check_type(quest_type, rules).map_err(|error| object(row, error)).ok()?;
    }
    for (field, owner) in TYPE_OF_FIELD.into_iter().filter(|(_, owner)| *owner != quest_type) {
        if row.peek(field).is_some_and(|cell| cell != "0" && !guard::looks_blank(cell.trim_start_matches('\''))) {
            row.object(field, format!("is for {owner} quests, and this one is {quest_type}: leave it blank"));
        }
    }
    let target = match quest_type {
        QuestType::Custom => {
            let mut kind = before.and_then(Target::custom_kind).cloned();
            let kept = stored.map(|objective| Name::stored(objective.rank().key()));
            let rank = row.required("rank", row.text::<Name>("rank"), kept.as_ref())?;
            row.name("custom_kind", kind.as_ref()).or_none().apply(&mut kind);
            // People write a rank's name as often as its key.
            let named = rules.all_ranks().find(|known| known.name.eq_ignore_ascii_case(rank.as_str()));
            let known = rules.rank_keyed(rank.as_str()).ok().or(named);
            Target::Errand(Errand { name: name?, rank: known.map_or(rank.into(), |known| known.key.clone()), kind })
        }
        QuestType::Gathering => {
            let mut value = herb.and_then(|herb| herb.value);
            let rarity = row.required("rarity", row.word("rarity"), herb.map(|herb| &herb.rarity));
            row.whole("value", Amount::new).or_none().apply(&mut value);
            Target::Herb(Herb { name: name?, rarity: rarity?, value })
        }
        QuestType::Escort => {
            let mut destination = goods.and_then(|goods| goods.destination.clone());
            let price = row.required("price", row.money("price"), goods.map(|goods| &goods.price_coppers));
            row.name("destination", destination.as_ref()).or_none().apply(&mut destination);
            Target::Goods(Goods { name: name?, price_coppers: price?, destination })
        }
        QuestType::Subjugation => {
            let power = row.required("power", row.whole("power", MonsterPower::new), monster.map(|foe| &foe.power));
            Target::Monster(Monster { name: name?, power: power? })
        }
    };
    if before == Some(&target) {
        // It may be on the terms of an earlier rulebook.
        return stored.cloned();
    }
    Objective::new(target, rules).map_err(|error| object(row, error)).ok()
}

/// Notes an error of the rules, which name fields as JSON does, under its column.
fn object(row: &Row, error: FieldError) {
    let name = error.field.trim_end_matches("_coppers");
    row.object(FIELDS.iter().find(|field| **field == name).unwrap_or(&"row"), error.message);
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
        (Target::Errand(old), Target::Errand(new)) if old.rank != new.rank => "rank",
        (old, new) if old.custom_kind() != new.custom_kind() => "custom_kind",
        (old, new) if old != new => "target",
        _ if changes.renown.value().is_some_and(|&new| new != terms.renown) => "renown_reward",
        _ if changes.needs_review.value().is_some_and(|&new| new != terms.needs_review) => "needs_review",
        _ if changes.time_limit_seconds.value().is_some_and(|&new| new != terms.time_limit) => "time_limit_seconds",
        _ => "reward",
    }
}
