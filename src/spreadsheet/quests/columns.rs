//! The columns of the quests sheet. The export, the import's headings, its reports of changes and its error messages
//! all follow `COLUMNS`.

use std::{fmt::Display, sync::LazyLock};

use super::{
    objective::parts,
    options::{GUILD_MASTER, HOST, LOOT, Links, REQUIRES, repeat, seating, tasks},
    streak_bonus::{self, STREAK_BONUS},
};
use crate::{
    domain::{
        economy::money::Amount,
        guild::rulebook::{Renown, Rules},
        quest::{
            Quest, QuestChanges, QuestDefinition, TimeLimit,
            objective::{QuestType, Target},
            options::{
                PowerEach, Prerequisites, QuestLoot, QuestOptions, Seats, SessionDuration, StartTime, StreakBonuses,
                Tasks,
            },
        },
        types::{
            text::{ExternalId, Location, LongText, Metadata, TaskKey},
            value::Change,
            window::Moment,
        },
    },
    spreadsheet::{
        Layout, Row,
        cells::{
            date_time::{exactly, to_the_second},
            list,
        },
        column::Holds,
        format::csv_writer::Cell,
    },
};

/// A quest, with the external ids of those that it requires.
pub struct ExportedQuest {
    pub quest: Quest,
    pub requires: Vec<ExternalId>,
}

/// In the order of the export. A new column goes at the end, since programs also read exports by position.
pub static COLUMNS: &[QuestColumn] = &[
    read_only("id", |it| value(Some(it.quest.id))),
    imported("title", Holds::Text, |quest, _| text(Some(&quest.title))),
    imported("type", Holds::Text, |quest, _| value(Some(target(quest).quest_type()))),
    imported("target", Holds::Text, |quest, _| text(parts(target(quest)).name)),
    imported("rarity", Holds::Text, |quest, _| value(parts(target(quest)).herb.map(|herb| herb.rarity))),
    imported("value", Holds::Number, |quest, _| {
        value(parts(target(quest)).herb.and_then(|herb| herb.value).map(Amount::get))
    }),
    imported("price", Holds::Money, |quest, rules| {
        text(parts(target(quest)).goods.map(|goods| rules.money(goods.price_coppers.into())))
    }),
    imported("destination", Holds::Text, |quest, _| {
        text(parts(target(quest)).goods.and_then(|goods| goods.destination.as_ref()))
    }),
    imported("power", Holds::Number, |quest, _| value(parts(target(quest)).monster.map(|monster| monster.power.get()))),
    imported("reward", Holds::Money, |quest, rules| text(Some(rules.money(quest.terms.reward))))
        .api_field("reward_coppers"),
    // It identifies the quest, so it is not compared.
    imported("external_id", Holds::Text, |_, _| text(None::<&str>))
        .exported_as(|it| text(Some(&it.quest.definition.external_id))),
    imported("description", Holds::Lines, |quest, _| text(quest.description.as_ref().map(LongText::as_str))),
    imported("needs_review", Holds::YesOrNo, |quest, _| value(Some(quest.terms.needs_review))),
    imported("time_limit_seconds", Holds::Number, |quest, _| value(quest.terms.time_limit.map(TimeLimit::get))),
    imported("metadata", Holds::Lines, |quest, _| text(quest.metadata.as_json())),
    // Only a custom quest chooses its rank. The others' follows from the target.
    imported("rank", Holds::Text, |quest, _| {
        text(matches!(target(quest), Target::Custom(_)).then(|| quest.terms.objective.rank().key()))
    })
    .exported_as(|it| text(Some(it.quest.rank().key()))),
    imported("state", Holds::Text, |_, _| text(None::<&str>)).exported_as(|it| value(Some(it.quest.lifecycle.state))),
    read_only("status", |it| text(Some(it.quest.lifecycle.status()))),
    read_only("result", |it| text(it.quest.lifecycle.result.as_ref().map(LongText::as_str))),
    read_only("note", |it| text(it.quest.lifecycle.note.as_ref().map(LongText::as_str))),
    read_only("created_at", |it| value(Some(to_the_second(it.quest.created_at)))),
    read_only("taken_at", |it| value(it.quest.lifecycle.taken_at.map(to_the_second))),
    read_only("due_at", |it| value(it.quest.lifecycle.due_at.map(to_the_second))),
    read_only("completed_at", |it| value(it.quest.lifecycle.completed_at.map(to_the_second))),
    imported("custom_kind", Holds::Text, |quest, _| text(target(quest).custom_kind())),
    imported("renown_reward", Holds::Number, |quest, _| value(quest.terms.renown.map(Renown::get))).api_field("renown"),
    // Loot and prerequisites are compared by id, and exported by name.
    imported(LOOT, Holds::Lines, |quest, _| {
        text(Some(String::from_iter(option(quest).loot.iter().map(|loot| format!("{}*{};", loot.item, loot.quantity)))))
    })
    .exported_as(|it| text(Some(loot_text(&it.quest))))
    .api_field("loot"),
    imported("repeat_every", Holds::Text, |quest, _| value(option(quest).repeat)).api_field("repeat"),
    imported(REQUIRES, Holds::Lines, |quest, _| {
        text(Some(String::from_iter(option(quest).requires.iter().map(|id| format!("{id};")))))
    })
    .exported_as(|it| text(Some(list::write(it.requires.iter().map(|id| (id.as_str(), 1))))))
    .api_field("requires"),
    imported("tasks_json", Holds::Lines, |quest, _| {
        text(
            Some(&option(quest).tasks)
                .filter(|tasks| !tasks.is_empty())
                .and_then(|tasks| serde_json::to_string(tasks).ok()),
        )
    })
    .api_field("tasks"),
    imported("sign_up_seats", Holds::Number, |quest, _| value(option(quest).seats.map(Seats::get))).api_field("seats"),
    imported("starts_at", Holds::Moment, |quest, _| {
        value(option(quest).starts_at.map(|time| to_the_second(time.get())))
    })
    .exported_as(|it| value(it.quest.starts_at().map(exactly))),
    imported("min_power_each", Holds::Number, |quest, _| value(option(quest).min_power_each.map(PowerEach::get))),
    imported("max_power_each", Holds::Number, |quest, _| value(option(quest).max_power_each.map(PowerEach::get))),
    read_only("hunters", |it| {
        text(Some(list::write(it.quest.lifecycle.hunters.iter().map(|hunter| (hunter.name.as_str(), 1)))))
    }),
    read_only("run_of", |it| value(it.quest.run.as_ref().map(|run| run.of))),
    imported(HOST, Holds::Text, |quest, _| value(option(quest).host_id))
        .exported_as(|it| text(host_text(&it.quest)))
        .api_field("host_id"),
    imported("duration_seconds", Holds::Number, |quest, _| {
        value(option(quest).duration_seconds.map(SessionDuration::get))
    }),
    imported("session_location", Holds::Text, |quest, _| text(option(quest).location.as_ref())).api_field("location"),
    imported("seating", Holds::Text, |quest, _| value(option(quest).seats.map(|_| option(quest).seating))),
    imported("seating_at", Holds::Moment, |quest, _| {
        value(option(quest).seating_at.map(|time| to_the_second(time.get())))
    })
    .exported_as(|it| value(it.quest.options().seating_at.map(|time| exactly(time.get())))),
    imported("automatic", Holds::YesOrNo, |quest, _| value(option(quest).automatic.then_some(true))),
    imported("counts_toward", Holds::Text, |quest, _| text(option(quest).counts_toward.as_ref())),
    imported(STREAK_BONUS, Holds::Lines, |quest, _| {
        let bonuses = Some(&option(quest).streak_bonus).filter(|bonuses| !bonuses.is_empty());
        text(bonuses.and_then(|bonuses| serde_json::to_string(bonuses).ok()))
    })
    .exported_as(|it| text(Some(streak_bonus::write(&it.quest))))
    .api_field("streak_bonus"),
    imported("opens_at", Holds::Moment, |quest, _| value(option(quest).window().opens_at.map(exactly))),
    imported("closes_at", Holds::Moment, |quest, _| value(option(quest).window().closes_at.map(exactly))),
];

/// Reads a row as an edit. A blank cell resets its field, and a missing column keeps it.
///
/// The caller reads the title, the objective and the external id, which depend on the stored quest.
pub(super) fn read_changes(row: &Row, least_reward: Amount, links: &Links, rules: &Rules) -> QuestChanges {
    let automatic = row.yes_or_no("automatic").or_none();
    QuestChanges {
        title: Change::Keep,
        objective: Change::Keep,
        external_id: Change::Keep,
        renown: row.whole("renown_reward", Renown::new).or_none(),
        reward_coppers: row.money("reward").or(least_reward),
        description: row.text::<LongText>("description").or_none(),
        needs_review: row.yes_or_no("needs_review").or(rules.review_by_default && automatic != Change::Set(Some(true))),
        time_limit_seconds: row.whole("time_limit_seconds", TimeLimit::new).or_none(),
        metadata: row.metadata("metadata").or(Metadata::default()),
        loot: row.parsed(LOOT, |text| links.loot(text)).or(QuestLoot::default()),
        repeat: row.choice("repeat_every", repeat).or(None),
        requires: row.parsed(REQUIRES, |text| links.prerequisites(row, text)).or(Prerequisites::default()),
        tasks: row.parsed("tasks_json", tasks).or(Tasks::default()),
        seats: row.whole("sign_up_seats", Seats::new).or_none(),
        starts_at: row.moment("starts_at", StartTime::new).or_none(),
        min_power_each: row.whole("min_power_each", PowerEach::new).or_none(),
        max_power_each: row.whole("max_power_each", PowerEach::new).or_none(),
        host_id: links.host(row).or_none(),
        duration_seconds: row.whole("duration_seconds", SessionDuration::new).or_none(),
        location: row.text::<Location>("session_location").or_none(),
        seating: row.choice("seating", seating).or_none(),
        seating_at: row.moment("seating_at", StartTime::new).or_none(),
        automatic,
        opens_at: row.moment("opens_at", Moment::new).or_none(),
        closes_at: row.moment("closes_at", Moment::new).or_none(),
        counts_toward: row.text::<TaskKey>("counts_toward").or_none(),
        streak_bonus: row
            .parsed(STREAK_BONUS, |text| streak_bonus::read(text, |loot| links.loot(loot)))
            .or(StreakBonuses::default()),
    }
}

type DefinitionCell = fn(&QuestDefinition, &Rules) -> Cell;
type ExportCell = fn(&ExportedQuest) -> Cell;

pub struct QuestColumn {
    pub name: &'static str,
    /// The field's name in the API, which validation errors use.
    api_field: &'static str,
    holds: Holds,
    /// `None` if an import stores nothing from the column.
    definition: Option<DefinitionCell>,
    /// `None` if the export has the same cell as `definition`.
    export: Option<ExportCell>,
}

const fn imported(name: &'static str, holds: Holds, cell: DefinitionCell) -> QuestColumn {
    QuestColumn { name, api_field: name, holds, definition: Some(cell), export: None }
}

const fn read_only(name: &'static str, cell: ExportCell) -> QuestColumn {
    QuestColumn { name, api_field: name, holds: Holds::Text, definition: None, export: Some(cell) }
}

impl QuestColumn {
    const fn api_field(self, api_field: &'static str) -> Self {
        Self { api_field, ..self }
    }

    const fn exported_as(self, cell: ExportCell) -> Self {
        Self { export: Some(cell), ..self }
    }

    pub fn exported(&self, exported: &ExportedQuest, rules: &Rules) -> Cell {
        match (self.export, self.definition) {
            (Some(cell), _) => cell(exported),
            (None, Some(cell)) => cell(&exported.quest.definition, rules),
            (None, None) => text(None::<&str>),
        }
    }
}

/// Users' text, which the writer escapes.
fn text(text: Option<impl Display>) -> Cell {
    Cell::Text(text.map(|text| text.to_string()).unwrap_or_default())
}

/// A number, a time or a word of the API.
fn value(value: Option<impl Display>) -> Cell {
    Cell::Value(value.map(|value| value.to_string()).unwrap_or_default())
}

fn target(quest: &QuestDefinition) -> &Target {
    quest.terms.objective.target()
}

fn option(quest: &QuestDefinition) -> &QuestOptions {
    &quest.terms.options
}

pub(super) fn loot_text(quest: &Quest) -> String {
    list::write(quest.loot().iter().map(|loot| (loot.name.as_str(), loot.quantity)))
}

pub(super) fn host_text(quest: &Quest) -> Option<&str> {
    quest.host.as_ref().map(|host| host.username.as_ref().map_or(GUILD_MASTER, |username| username.as_str()))
}

/// A definition column by column, for comparing two. A blank cell is `None`.
pub(super) fn cells(quest: &QuestDefinition, rules: &Rules) -> impl Iterator<Item = (&'static str, Option<String>)> {
    COLUMNS.iter().filter_map(move |column| {
        let (Cell::Text(cell) | Cell::Value(cell)) = column.definition?(quest, rules);
        Some((column.name, Some(cell).filter(|cell| !cell.is_empty())))
    })
}

/// The column for the path of a validation error, such as `tasks.2.key`.
pub fn column_of(path: &str) -> &'static str {
    let field = path.split('.').next().unwrap_or(path);
    let is_named =
        |column: &&QuestColumn| column.api_field == field || column.name == field.trim_end_matches("_coppers");
    COLUMNS.iter().find(is_named).map_or("row", |column| column.name)
}

pub fn layout(rules: &Rules) -> &'static Layout {
    static CLASSIC: LazyLock<Layout> = LazyLock::new(|| new_layout(true));
    static OWN_GAME: LazyLock<Layout> = LazyLock::new(|| new_layout(false));
    if rules.is_classic() { &CLASSIC } else { &OWN_GAME }
}

fn new_layout(is_classic: bool) -> Layout {
    // The classic game has no custom quests, so it has no use for `rank`.
    let is_read_only = |column: &QuestColumn| column.definition.is_none() || (is_classic && column.name == "rank");
    // An import looks at `run_of` in order to skip runs.
    let is_read = |column: &QuestColumn| !is_read_only(column) || column.name == "run_of";
    Layout {
        fields: Vec::from_iter(COLUMNS.iter().filter(|column| is_read(column)).map(|column| column.name)).leak(),
        holds: |field| COLUMNS.iter().find(|column| column.name == field).map_or(Holds::Text, |column| column.holds),
        read_only: Vec::from_iter(COLUMNS.iter().filter(|column| is_read_only(column)).map(|column| column.name))
            .leak(),
        power_and_renown_fields: [None, Some("renown_reward")],
        in_coins: "reward",
        money: &[("price", "price_coppers"), ("reward", "reward_coppers")],
        has_characters: false,
        keys: &["title", "external_id"],
        is_data: |row| row.peek("title").is_some() && row.word::<QuestType>("type").value().is_some(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        domain::guild::rulebook::CLASSIC,
        spreadsheet::tests::{open, table},
    };

    /// The top-level fields of `QuestChanges`, each with whether it is kept.
    fn fields(changes: &QuestChanges) -> Vec<(String, bool)> {
        let debug = format!("{changes:#?}");
        let lines = debug.lines().filter_map(|line| line.strip_prefix("    ")).filter(|line| !line.starts_with(' '));
        lines.filter_map(|line| line.split_once(": ")).map(|(field, value)| (field.into(), value == "Keep,")).collect()
    }

    #[test]
    fn every_field_of_a_quest_has_a_column() {
        let fields = fields(&QuestChanges::default()).into_iter().map(|(field, _)| field);
        let is_imported = |field: &String| COLUMNS.iter().any(|it| it.api_field == field && it.definition.is_some());
        // The objective is spread over several columns.
        assert_eq!(Vec::from_iter(fields.filter(|field| !is_imported(field))), ["objective"]);
    }

    #[test]
    fn an_import_reads_every_field_from_its_column() {
        let headings = layout(&CLASSIC).fields;
        let file = format!("{}\nA title{}\n", headings.join(","), ",".repeat(headings.len() - 1));
        let content = open(file.as_bytes()).unwrap();
        let table = table(&content, layout(&CLASSIC)).unwrap();
        let row = table.rows().next().unwrap();

        let changes = read_changes(&row, Amount::new(0).unwrap(), &Links::default(), &CLASSIC);

        let unread = fields(&changes).into_iter().filter_map(|(field, is_kept)| is_kept.then_some(field));
        assert_eq!(Vec::from_iter(unread), ["title", "objective", "external_id"]);
    }
}
