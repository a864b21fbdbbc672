//! What a quest is about, and the rank that follows from it.

use super::{
    money::{Amount, Coppers},
    refusal::FieldError,
    rulebook::{Rank, Rulebook},
    text::Name,
    value::{Bounded, word_enum},
};

word_enum! {
    /// The three types of quest.
    QuestType { Gathering = "gathering", Escort = "escort", Subjugation = "subjugation" }
}

word_enum! {
    /// A herb's rarity.
    Rarity { Rare = "rare", Epic = "epic", Legendary = "legendary", Mythical = "mythical" }
}

pub type MonsterPower = Bounded<0, 1_000_000>;

pub trait Ranked {
    /// The rank, or the field that keeps it from having one.
    fn rank(&self, rules: &Rulebook) -> Result<Rank, FieldError>;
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

impl Ranked for Herb {
    fn rank(&self, rules: &Rulebook) -> Result<Rank, FieldError> {
        let rank = rules.herb_rarity.best_where(|rarity| *rarity == self.rarity);
        rank.ok_or_else(|| FieldError::new("rarity", "has no rank"))
    }
}

impl Ranked for Goods {
    fn rank(&self, rules: &Rulebook) -> Result<Rank, FieldError> {
        rank_of_price(self.price_coppers, rules)
    }
}

impl Ranked for Monster {
    fn rank(&self, rules: &Rulebook) -> Result<Rank, FieldError> {
        rank_of_power(self.power, rules)
    }
}

pub fn rank_of_price(price: Amount, rules: &Rulebook) -> Result<Rank, FieldError> {
    let least = rules.min_goods_price.c;
    rules.min_goods_price.best_where(|min| Coppers::from(price) >= *min).ok_or_else(|| {
        FieldError::new("price_coppers", format!("must be at least {} ({least}) to have a rank", least.0))
    })
}

pub fn rank_of_power(power: MonsterPower, rules: &Rulebook) -> Result<Rank, FieldError> {
    let least = rules.min_monster_power.c;
    let rank = rules.min_monster_power.best_where(|min| power.get() >= *min);
    rank.ok_or_else(|| FieldError::new("power", format!("must be at least {least} to have a rank")))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Herb(Herb),
    Goods(Goods),
    Monster(Monster),
}

impl Target {
    pub fn quest_type(&self) -> QuestType {
        match self {
            Self::Herb(_) => QuestType::Gathering,
            Self::Goods(_) => QuestType::Escort,
            Self::Monster(_) => QuestType::Subjugation,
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
    pub fn new(target: Target, rules: &Rulebook) -> Result<Self, FieldError> {
        let rank = match &target {
            Target::Herb(herb) => herb.rank(rules),
            Target::Goods(goods) => goods.rank(rules),
            Target::Monster(monster) => monster.rank(rules),
        }?;
        Ok(Self { target, rank })
    }

    pub fn stored(target: Target, rank: Rank) -> Self {
        Self { target, rank }
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    pub fn into_target(self) -> Target {
        self.target
    }

    pub fn rank(&self) -> Rank {
        self.rank
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::rulebook::{Rank::*, STANDARD};

    fn name() -> Name {
        Name::stored("Thing")
    }

    #[test]
    fn a_herb_ranks_by_rarity() {
        for (rarity, rank) in [(Rarity::Rare, C), (Rarity::Epic, B), (Rarity::Legendary, A), (Rarity::Mythical, S)] {
            assert_eq!(Herb { name: name(), rarity, value: None }.rank(&STANDARD), Ok(rank));
        }
    }

    #[test]
    fn goods_rank_by_price_on_both_sides_of_each_boundary() {
        let prices = [9_999, 10_000, 99_999, 100_000, 499_999, 500_000, 1_000_000, 1_000_001];
        let ranks = prices.map(|price| {
            Goods { name: name(), price_coppers: Amount::new(price).unwrap(), destination: None }.rank(&STANDARD).ok()
        });
        assert_eq!(ranks, [None, Some(C), Some(C), Some(B), Some(B), Some(A), Some(A), Some(S)]);
    }

    #[test]
    fn a_monster_ranks_by_power_on_both_sides_of_each_boundary() {
        let ranks = [29, 30, 79, 80, 199, 200, 300, 301]
            .map(|power| Monster { name: name(), power: MonsterPower::new(power).unwrap() }.rank(&STANDARD).ok());
        assert_eq!(ranks, [None, Some(C), Some(C), Some(B), Some(B), Some(A), Some(A), Some(S)]);
    }
}
