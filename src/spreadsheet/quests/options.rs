//! Parsing the cells of a quest's options, and resolving the items, quests and hosts that they name.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;

use super::{
    external_id, is_finished_or_run,
    streak_bonus::{self, STREAK_BONUS},
};
use crate::{
    domain::{
        economy::item::Item,
        quest::options::{Prerequisites, QuestLoot, Repeat, Seating, Task, TaskCount, Tasks},
        types::{
            ids::{QuestId, UserId},
            normalize::identity,
            text::{ExternalId, Name, TaskKey, Text},
            value::Word,
        },
    },
    spreadsheet::{
        Row, Table,
        cells::{entry::Entry, list},
        former::FormerItems,
        item_links::ItemLinks,
        items,
        problem::excerpt,
        report::WarningCode,
    },
};

pub const LOOT: &str = "loot_items";
pub const REQUIRES: &str = "requires_quests";
pub const HOST: &str = "session_host";
/// How a sheet names the Guild Master as a host. No username has a space.
pub const GUILD_MASTER: &str = "Guild Master";

/// The items that a sheet's rows name, and the external ids of the quests.
#[derive(Debug, Default)]
pub struct Mentions {
    pub items: BTreeSet<String>,
    pub quests: BTreeSet<String>,
    /// Their usernames, normalised.
    pub hosts: BTreeSet<String>,
}

/// Whether a row may set a field that the guild's other quests are checked against.
pub fn may_set_conditions(table: &Table) -> bool {
    ["repeat_every", REQUIRES, "tasks_json", "automatic", "counts_toward", "opens_at", "closes_at"]
        .iter()
        .any(|column| table.has_column(column))
}

impl Mentions {
    /// Each may be a name or an external id.
    pub fn of_items(&self) -> items::Mentions {
        items::Mentions {
            names: self.items.iter().filter_map(|name| Some(identity(Name::parse(name).ok()?.as_str()))).collect(),
            external_ids: self.items.iter().filter_map(|id| ExternalId::parse(id).ok()).collect(),
        }
    }
}

pub fn mentions(table: &Table) -> Mentions {
    let mut mentions = Mentions::default();
    for row in
        table.rows().take_while(|_| [LOOT, REQUIRES, HOST, STREAK_BONUS].iter().any(|column| table.has_column(column)))
    {
        mentions.hosts.extend(row.key::<Name>(HOST).map(|name| identity(name.as_str())));
        let loot = row.parsed(LOOT, list::counted).value().unwrap_or_default();
        mentions.items.extend(loot.into_iter().map(|(name, _)| name));
        mentions.items.extend(row.parsed(STREAK_BONUS, streak_bonus::items).value().unwrap_or_default());
        let required = row.parsed(REQUIRES, list::names).value().unwrap_or_default();
        mentions.quests.extend(required.iter().filter_map(|id| ExternalId::parse(id).ok().map(String::from)));
    }
    mentions
}

/// By an external id that a quest has lost: that quest and its external id now, unless it was deleted.
pub type FormerQuests = HashMap<String, Option<(QuestId, ExternalId)>>;

/// The items and quests that those names resolve to.
#[derive(Debug, Default)]
pub struct Links {
    items: ItemLinks,
    quests: HashMap<ExternalId, Required>,
    hosts: HashMap<String, UserId>,
    pub(super) former: FormerQuests,
}

#[derive(Debug, Clone, Copy)]
enum Required {
    Quest(QuestId),
    Run,
    /// Only the sheet has it, in a row that is not imported.
    Skipped,
}

/// A placeholder id for the quest that a row will create.
pub fn placeholder_id(row: u32) -> QuestId {
    QuestId(-i64::from(row))
}

impl Links {
    /// From the guild's items and quests that the sheet mentions, each quest with whether it is a run.
    pub fn new(
        table: &Table,
        mentions: &Mentions,
        (items, former_items): (&[Item], &FormerItems),
        (quests, former): (Vec<(ExternalId, QuestId, bool)>, FormerQuests),
        hosts: Vec<(String, UserId)>,
    ) -> Self {
        let known = |(name, id, is_run)| (name, if is_run { Required::Run } else { Required::Quest(id) });
        let mut quests: HashMap<_, _> = quests.into_iter().map(known).collect();
        for (old, now) in former.iter().filter(|(old, _)| mentions.quests.contains(*old)) {
            if let Some((id, _)) = now {
                quests.entry(ExternalId::stored(old)).or_insert(Required::Quest(*id));
            }
        }
        for row in table.rows().take_while(|_| !mentions.quests.is_empty()) {
            if let Some(id) = external_id(&row).filter(|id| mentions.quests.contains(id.as_str())) {
                let is_skipped = is_finished_or_run(&row) || former.contains_key(id.as_str());
                quests.entry(id).or_insert(if is_skipped {
                    Required::Skipped
                } else {
                    Required::Quest(placeholder_id(row.number()))
                });
            }
        }
        Self { items: ItemLinks::new(items, former_items), quests, hosts: hosts.into_iter().collect(), former }
    }

    /// Whether some row requires the quest that has this external id.
    pub fn names(&self, external_id: &ExternalId) -> bool {
        self.quests.contains_key(external_id)
    }

    pub(super) fn host(&self, row: &Row) -> Entry<UserId> {
        let name = match row.text::<Name>(HOST) {
            Entry::Set(name) => name,
            Entry::NoColumn => return Entry::NoColumn,
            Entry::Blank => return Entry::Blank,
            Entry::Bad => return Entry::Bad,
        };
        let is_master = name.as_str().eq_ignore_ascii_case(GUILD_MASTER);
        let found = self.hosts.get(&if is_master { GUILD_MASTER.to_owned() } else { identity(name.as_str()) });
        if found.is_none() {
            row.reject(
                HOST,
                names(name.as_str(), "is no hunter's username: import the hunters first, or write Guild Master"),
            );
        }
        found.copied().map_or(Entry::Bad, Entry::Set)
    }

    pub(super) fn loot(&self, text: &str) -> Result<QuestLoot, String> {
        QuestLoot::new(self.items.stacks(text, "import the items first, and write loot like Rope*2; Torch")?)
    }

    pub(super) fn prerequisites(&self, row: &Row, text: &str) -> Result<Prerequisites, String> {
        let mut ids = Vec::new();
        for name in list::names(text)? {
            match ExternalId::parse(&name).ok().and_then(|id| self.quests.get(&id)) {
                Some(Required::Quest(id)) => ids.push(*id),
                Some(Required::Skipped) => {
                    let message = format!("This quest will not require \"{name}\", whose row is not imported.");
                    row.warn(WarningCode::RowIgnored, REQUIRES, message);
                }
                Some(Required::Run) => return Err(names(&name, "is a run: name its repeatable quest")),
                None => return Err(names(&name, "is no external_id in this guild or this file: part several with ;")),
            }
        }
        Prerequisites::new(ids)
    }
}

fn names(name: &str, fault: &str) -> String {
    format!("names \"{}\", which {fault}", excerpt(name))
}

pub(super) fn repeat(word: &str) -> Result<Option<Repeat>, String> {
    match word {
        "never" | "no" => Ok(None),
        "daily" => Ok(Some(Repeat::Day)),
        "weekly" => Ok(Some(Repeat::Week)),
        "monthly" => Ok(Some(Repeat::Month)),
        word => Repeat::parse(word).map(Some),
    }
}

pub(super) fn seating(words: &str) -> Result<Seating, String> {
    Seating::parse(&words.replace([' ', '-'], "_"))
}

pub(super) fn tasks(text: &str) -> Result<Tasks, String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Written {
        key: String,
        count: i64,
        label: Option<String>,
    }
    let written: Vec<Written> = serde_json::from_str(text)
        .map_err(|cause| format!(r#"is not a JSON list like [{{"key": "wolf", "count": 5}}]: {cause}"#))?;
    let task = |Written { key, count, label }| {
        let fault = |part: &'static str| move |cause| format!("has a {part} that {cause}");
        Ok(Task {
            key: TaskKey::parse(&key).map_err(fault("key"))?,
            count: TaskCount::new(count).map_err(fault("count"))?,
            label: label.as_deref().map(Name::parse).transpose().map_err(fault("label"))?,
        })
    };
    Tasks::new(written.into_iter().map(task).collect::<Result<_, String>>()?)
}
