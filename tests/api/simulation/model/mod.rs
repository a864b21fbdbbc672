//! The game, written a second time from its rules alone. It shares no code with the product, so that the two can
//! only agree by both being right. Each method answers one request: with the fields that the reply must have, or with
//! the refusals that apply.

mod amending;
pub mod counting;
mod exchanges;
mod game;
mod gear;
mod hero;
mod lifecycle;
mod people;
mod quest;
mod quest_options;
mod transfers;

use std::collections::BTreeMap;

use serde_json::Value;

pub use amending::Amendment;
pub use exchanges::{Exchange, Window};
pub use game::{CLASSIC, COMMUNITY, Game, TABLETOP};
pub use gear::{SLOTS, Ware};
pub use hero::{CLASSES, POTIONS};
pub use quest::{Holder, Objective, State};
pub use quest_options::QuestOptions;
pub use transfers::{Goods, Trade};

pub type Id = i64;

/// A status and an error code.
pub type Refusal = (u16, &'static str);

/// Where several refusals apply and the rules give them no order, any of them is right.
pub type Outcome = Result<Value, Vec<Refusal>>;

const NOT_FOUND: Refusal = (404, "not_found");
const FORBIDDEN: Refusal = (403, "forbidden");
pub const SUSPENDED: Refusal = (403, "suspended");
const INVALID: Refusal = (422, "validation_failed");

const GOLD: i64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actor {
    Master,
    Hunter(Id),
}

#[derive(Clone, Default)]
pub struct Model {
    pub game: &'static Game,
    pub hunters: BTreeMap<Id, people::Hunter>,
    pub parties: BTreeMap<Id, people::Party>,
    pub quests: BTreeMap<Id, quest::Quest>,
    pub shop: BTreeMap<Id, gear::Item>,
    pub exchanges: BTreeMap<Id, Exchange>,
    pub purchases: Vec<exchanges::Purchase>,
    /// Every item, and whether it may change hands.
    pub tradable: BTreeMap<Id, bool>,
    pub trades: BTreeMap<Id, Trade>,
    pub completions: Vec<quest_options::Completion>,
    /// How far the guild's clock is ahead of UTC.
    pub zone_seconds: i32,
    pub treasury: i64,
    pub quests_completed: usize,
    /// The completed quests, in the order of their completion.
    pub completion_order: Vec<Id>,
    pub settled: BTreeMap<Id, amending::Settled>,
    /// In the order in which they were made.
    pub gains: Vec<amending::Gain>,
    pub counting: counting::Counting,
}

impl Model {
    /// A request about one hunter is for that hunter or the Guild Master to make.
    pub fn master_or_self(&self, actor: Actor, hunter: Id) -> Result<(), Vec<Refusal>> {
        let stranger = actor != Actor::Master && actor != Actor::Hunter(hunter);
        let exists = self.hunters.contains_key(&hunter);
        refuse(&[(!exists, NOT_FOUND), (stranger, FORBIDDEN)])
    }
}

fn refuse(checks: &[(bool, Refusal)]) -> Result<(), Vec<Refusal>> {
    let refusals: Vec<_> = checks.iter().filter(|(applies, _)| *applies).map(|(_, refusal)| *refusal).collect();
    if refusals.is_empty() { Ok(()) } else { Err(refusals) }
}

fn found<T>(row: Option<T>) -> Result<T, Vec<Refusal>> {
    row.ok_or(vec![NOT_FOUND])
}
