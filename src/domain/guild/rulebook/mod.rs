//! A guild's rulebook: its coins, ranks and words, and what is allowed. Every lower bound in it is inclusive.

mod characters;
mod edition;
pub mod impact;
mod presets;
mod renown;
#[cfg(test)]
pub mod tests;
mod validate;

use serde::{Deserialize, Deserializer, Serialize};

pub use self::{
    characters::{CharacterRules, FieldKind, MAX_PROFILE_FIELDS, ProfileField},
    edition::{CLASSIC, Rank, Rules},
    presets::Preset,
    renown::{PowerAndRenown, Renown},
};
use crate::domain::{
    error::{Code, Refusal},
    quest::objective::kind::{QuestType, Rarity},
    types::{
        normalize::normalize_case,
        time_zone::TimeZone,
        value::{Amount, OptionalFlag},
    },
};

/// A field that is added later needs a default, here and where it is read, so that stored editions and saved files load.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rulebook {
    pub currency: Vec<Coin>,
    pub words: Words,
    pub max_power: i64,
    pub ranks: Vec<RankRules>,
    pub quest_types: Vec<QuestType>,
    pub renown_for_power: Option<Vec<i64>>,
    #[serde(deserialize_with = "stored_party_rules")]
    pub party: PartyRules,
    pub max_solo_quests: i64,
    pub review_by_default: bool,
    pub gifts: bool,
    pub time_zone: String,
    pub heroes: bool,
    pub gear: bool,
    pub host_reward: Option<HostReward>,
    #[serde(default)]
    pub characters: Option<CharacterRules>,
    #[serde(default)]
    pub players_propose: OptionalFlag,
}

/// What a session pays its host.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostReward {
    pub amount_coppers: Amount,
    pub renown: Renown,
}

impl HostReward {
    pub const NOTHING: Self = Self { amount_coppers: Amount::LEAST, renown: Renown::LEAST };

    pub fn new(coppers: i64, renown: i64) -> Option<Self> {
        Some(Self { amount_coppers: Amount::new(coppers).ok()?, renown: Renown::new(renown).ok()? })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coin {
    pub name: String,
    pub plural: String,
    pub symbols: Vec<String>,
    pub coppers: i64,
    pub shown: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Words {
    pub power: String,
    pub renown: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RankRules {
    pub key: String,
    pub name: String,
    pub min_hunter_power: i64,
    pub min_power: i64,
    pub min_power_each: i64,
    pub max_hunters: i64,
    pub min_reward_coppers: i64,
    pub experience: i64,
    pub renown: i64,
    pub herb_rarity: Option<Rarity>,
    pub min_goods_price_coppers: Option<i64>,
    pub min_monster_power: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyRules {
    pub min_members: i64,
    pub max_members: i64,
    pub min_member_rank: String,
    pub formed_by_players: bool,
    /// How many quests a party may hold at once.
    pub max_quests: Option<i64>,
}

/// The default where players form parties. Without a limit, any pair could take the whole board.
const DEFAULT_MAX_PARTY_QUESTS: i64 = 10;

impl PartyRules {
    fn fill_in_max_quests(&mut self) {
        self.max_quests = self.max_quests.or(self.formed_by_players.then_some(DEFAULT_MAX_PARTY_QUESTS));
    }

    pub fn is_at_quest_limit(&self, held: i64) -> bool {
        self.max_quests.is_some_and(|most| held >= most)
    }
}

fn stored_party_rules<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PartyRules, D::Error> {
    let mut party = PartyRules::deserialize(deserializer)?;
    party.fill_in_max_quests();
    Ok(party)
}

impl RankRules {
    pub fn has_key(&self, key: &str) -> bool {
        self.key == key || normalize_case(&self.key) == normalize_case(key)
    }
}

impl Rulebook {
    pub fn min_power(&self) -> i64 {
        self.ranks.first().map_or(0, |rank| rank.min_hunter_power)
    }

    /// The index of the highest rank that passes the test.
    pub fn highest(&self, reached: impl Fn(&RankRules) -> bool) -> Option<usize> {
        self.ranks.iter().rposition(reached)
    }

    pub fn rank_index_of_key(&self, key: &str) -> Result<usize, String> {
        self.highest(|rank| rank.has_key(key.trim())).ok_or_else(|| {
            format!("must be one of {}", Vec::from_iter(self.ranks.iter().map(|rank| rank.key.as_str())).join(", "))
        })
    }

    pub fn rank_index_of_power(&self, power: i64) -> usize {
        self.highest(|rank| power >= rank.min_hunter_power).unwrap_or(0)
    }

    pub fn min_member_power(&self) -> i64 {
        self.ranks.iter().find(|rank| rank.has_key(&self.party.min_member_rank)).map_or(0, |rank| rank.min_hunter_power)
    }

    /// "200 power", but "level 5": a guild's own word may not read well after a number.
    pub fn power_text(&self, power: i64) -> String {
        match self.words.power.as_str() {
            "power" => format!("{power} power"),
            word => format!("{word} {power}"),
        }
    }

    /// Whether every amount of money has the same text in both.
    pub fn shows_money_like(&self, other: &Self) -> bool {
        fn shown(book: &Rulebook) -> impl Iterator<Item = (&str, &str, i64)> {
            book.currency.iter().filter(|coin| coin.shown).map(|coin| (&*coin.name, &*coin.plural, coin.coppers))
        }
        shown(self).eq(shown(other))
    }

    pub fn profile_fields(&self) -> &[ProfileField] {
        self.characters.as_ref().map_or(&[], |characters| &characters.fields)
    }

    pub fn require_characters(&self) -> Result<&CharacterRules, Refusal> {
        self.characters
            .as_ref()
            .ok_or_else(|| Code::NotInRulebook.because("In this guild, only officers make characters."))
    }

    pub fn zone(&self) -> TimeZone {
        TimeZone::named(&self.time_zone).unwrap_or(TimeZone::UTC)
    }
}

impl RankRules {
    /// The name for use in a sentence: "rank C" for a short code, but "Tier 2".
    pub fn title(&self) -> String {
        let is_mark = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "+-".contains(c);
        match self.name.chars().count() {
            1 => format!("rank {}", self.name),
            2 | 3 if self.name.chars().all(is_mark) => format!("rank {}", self.name),
            _ => self.name.clone(),
        }
    }

    /// "A rank C quest", "An Elite quest".
    pub fn a_quest(&self) -> String {
        let title = self.title();
        format!("{} {title} quest", if title.starts_with(|c| "AEIOUaeiou".contains(c)) { "An" } else { "A" })
    }
}

/// `feature` is what the rulebook may have turned off, such as "heroes".
pub fn require(is_on: bool, feature: &str) -> Result<(), Refusal> {
    is_on.then_some(()).ok_or_else(|| Code::NotInRulebook.because(format!("This guild's rulebook has no {feature}.")))
}
