//! What a quest is about, and the rank that follows from it.

pub mod kind;

pub use self::kind::{QuestType, Rarity};
use crate::domain::{
    economy::money::{Amount, Coppers},
    error::FieldError,
    guild::rulebook::{Rank, RankRules, Rulebook, Rules},
    types::{
        text::Name,
        value::{Bounded, Word},
    },
};

pub type MonsterPower = Bounded<0, 1_000_000>;

pub trait Ranked {
    /// The index of its rank in the rulebook, or an error on the field that leaves it without one.
    fn rank(&self, rulebook: &Rulebook) -> Result<usize, FieldError>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Herb {
    pub name: Name,
    pub rarity: Rarity,
    pub value: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Goods {
    pub name: Name,
    pub price_coppers: Amount,
    pub destination: Option<Name>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Monster {
    pub name: Name,
    pub power: MonsterPower,
}

/// Any other objective. It names its rank directly.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Custom {
    pub name: Name,
    /// A rank's key.
    pub rank: String,
    pub kind: Option<Name>,
}

impl Ranked for Herb {
    fn rank(&self, rulebook: &Rulebook) -> Result<usize, FieldError> {
        let rank = rulebook.highest(|rank| rank.herb_rarity.is_some_and(|least| self.rarity >= least));
        rank.ok_or_else(|| FieldError::new("rarity", "has no rank"))
    }
}

impl Ranked for Goods {
    fn rank(&self, rulebook: &Rulebook) -> Result<usize, FieldError> {
        rank_of_price(self.price_coppers, rulebook)
    }
}

impl Ranked for Monster {
    fn rank(&self, rulebook: &Rulebook) -> Result<usize, FieldError> {
        rank_of_power(self.power, rulebook)
    }
}

impl Ranked for Custom {
    fn rank(&self, rulebook: &Rulebook) -> Result<usize, FieldError> {
        rulebook.rank_index_of_key(&self.rank).map_err(|message| FieldError::new("rank", message))
    }
}

/// The error is the lowest threshold.
fn rank_by(number: i64, threshold: fn(&RankRules) -> Option<i64>, rulebook: &Rulebook) -> Result<usize, i64> {
    let rank = rulebook.highest(|rank| threshold(rank).is_some_and(|least| number >= least));
    rank.ok_or_else(|| rulebook.ranks.iter().find_map(threshold).unwrap_or_default())
}

pub fn rank_of_price(price: Amount, rulebook: &Rulebook) -> Result<usize, FieldError> {
    rank_by(price.get(), |rank| rank.min_goods_price_coppers, rulebook).map_err(|least| {
        let message = format!("must be at least {least} ({}) to have a rank", rulebook.money(Coppers(least)));
        FieldError::new("price_coppers", message)
    })
}

pub fn rank_of_power(power: MonsterPower, rulebook: &Rulebook) -> Result<usize, FieldError> {
    let rank = rank_by(power.get(), |rank| rank.min_monster_power, rulebook);
    rank.map_err(|least| FieldError::new("power", format!("must be at least {least} to have a rank")))
}

pub fn check_type(quest_type: QuestType, rulebook: &Rulebook) -> Result<(), FieldError> {
    if rulebook.quest_types.contains(&quest_type) {
        return Ok(());
    }
    Err(FieldError::new("type", format!("{} in this guild, not {quest_type}", choice_of_types(rulebook))))
}

/// Parses any type, but its error suggests only those that the guild allows.
pub fn type_named(text: &str, rulebook: &Rulebook) -> Result<QuestType, String> {
    QuestType::parse(text).map_err(|_| choice_of_types(rulebook))
}

fn choice_of_types(rulebook: &Rulebook) -> String {
    format!("must be one of {}", Vec::from_iter(rulebook.quest_types.iter().map(QuestType::to_string)).join(", "))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Herb(Herb),
    Goods(Goods),
    Monster(Monster),
    Custom(Custom),
}

impl Target {
    pub fn quest_type(&self) -> QuestType {
        match self {
            Self::Herb(_) => QuestType::Gathering,
            Self::Goods(_) => QuestType::Escort,
            Self::Monster(_) => QuestType::Subjugation,
            Self::Custom(_) => QuestType::Custom,
        }
    }

    pub fn custom_kind(&self) -> Option<&Name> {
        if let Self::Custom(custom) = self { custom.kind.as_ref() } else { None }
    }
}

impl Ranked for Target {
    fn rank(&self, rulebook: &Rulebook) -> Result<usize, FieldError> {
        check_type(self.quest_type(), rulebook)?;
        match self {
            Self::Herb(herb) => herb.rank(rulebook),
            Self::Goods(goods) => goods.rank(rulebook),
            Self::Monster(monster) => monster.rank(rulebook),
            Self::Custom(custom) => custom.rank(rulebook),
        }
    }
}

/// A target that has a rank.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Objective {
    target: Target,
    rank: Rank,
}

impl Objective {
    pub fn new(target: Target, rules: &Rules) -> Result<Self, FieldError> {
        let rank = rules.rank_at(target.rank(rules)?);
        Ok(Self::stored(target, &rank))
    }

    pub fn stored(mut target: Target, rank: &Rank) -> Self {
        if let Target::Custom(custom) = &mut target {
            custom.rank.clone_from(&rank.key);
        }
        Self { target, rank: rank.clone() }
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    pub fn into_target(self) -> Target {
        self.target
    }

    pub fn rank(&self) -> &Rank {
        &self.rank
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::guild::rulebook::CLASSIC;

    const C: usize = 0;
    const B: usize = 1;
    const A: usize = 2;
    const S: usize = 3;

    fn name() -> Name {
        Name::stored("Thing")
    }

    #[test]
    fn a_herb_ranks_by_rarity() {
        for (rarity, rank) in [(Rarity::Rare, C), (Rarity::Epic, B), (Rarity::Legendary, A), (Rarity::Mythical, S)] {
            assert_eq!(Herb { name: name(), rarity, value: None }.rank(&CLASSIC), Ok(rank));
        }
    }

    #[test]
    fn goods_rank_by_price_on_both_sides_of_each_boundary() {
        let prices = [9_999, 10_000, 99_999, 100_000, 499_999, 500_000, 1_000_000, 1_000_001];
        let ranks = prices.map(|price| {
            Goods { name: name(), price_coppers: Amount::new(price).unwrap(), destination: None }.rank(&CLASSIC).ok()
        });
        assert_eq!(ranks, [None, Some(C), Some(C), Some(B), Some(B), Some(A), Some(A), Some(S)]);
    }

    #[test]
    fn a_monster_ranks_by_power_on_both_sides_of_each_boundary() {
        let ranks = [29, 30, 79, 80, 199, 200, 300, 301]
            .map(|power| Monster { name: name(), power: MonsterPower::new(power).unwrap() }.rank(&CLASSIC).ok());
        assert_eq!(ranks, [None, Some(C), Some(C), Some(B), Some(B), Some(A), Some(A), Some(S)]);
    }
}
