//! The rulebooks that a guild can start from.

use super::{
    CharacterRules, Coin, DEFAULT_MAX_PARTY_QUESTS, FieldKind, PartyRules, ProfileField, RankRules, Rulebook, Words,
};
use crate::domain::{
    quest::objective::{QuestType, Rarity},
    types::value::{OptionalFlag, word_enum},
};

word_enum! {
    /// A preset rulebook.
    #[derive(Default)]
    Preset { #[default] Classic = "classic", Tabletop = "tabletop", Community = "community" }
}

impl Preset {
    pub fn description(self) -> &'static str {
        match self {
            Self::Classic => "Herbs, escorts and monsters in four ranks, with heroes and gear.",
            Self::Tabletop => "A fifth-edition campaign with a changing table: levels 1 to 20, XP, and gp, sp and cp.",
            Self::Community => "A chat server or a casual game: coins, levels 1 to 50, and up to ten quests at once.",
        }
    }

    pub fn rulebook(self) -> Rulebook {
        match self {
            Self::Classic => classic(),
            Self::Tabletop => tabletop(),
            Self::Community => community(),
        }
    }
}

fn coin(name: &str, symbols: &[&str], coppers: i64, shown: bool) -> Coin {
    Coin {
        name: name.into(),
        plural: name.into(),
        symbols: symbols.iter().map(|&it| it.into()).collect(),
        coppers,
        shown,
    }
}

fn classic() -> Rulebook {
    const GOLD: i64 = 10_000;
    let ranks = [
        // Key, hunter's power; a quest's power, hunters, reward and experience; herb, goods and monster.
        ("C", 21, (30, 1, 50, 100), (Rarity::Rare, GOLD, 30)),
        ("B", 41, (80, 2, GOLD / 2, 250), (Rarity::Epic, 10 * GOLD, 80)),
        ("A", 61, (200, 3, 2 * GOLD, 500), (Rarity::Legendary, 50 * GOLD, 200)),
        ("S", 81, (300, 5, 10 * GOLD, 1000), (Rarity::Mythical, 100 * GOLD + 1, 301)),
    ];
    let ranks = ranks.map(|(key, min_hunter_power, quest, (herb, goods, monster))| {
        let (min_power, max_hunters, min_reward_coppers, experience) = quest;
        RankRules {
            key: key.into(),
            name: key.into(),
            min_hunter_power,
            min_power,
            min_power_each: 0,
            max_hunters,
            min_reward_coppers,
            experience,
            renown: 0,
            herb_rarity: Some(herb),
            min_goods_price_coppers: Some(goods),
            min_monster_power: Some(monster),
        }
    });
    Rulebook {
        currency: vec![
            coin("gold", &["g", "gp"], GOLD, true),
            coin("silver", &["s", "sp"], 100, true),
            coin("copper", &["c", "cp"], 1, true),
        ],
        words: Words { power: "power".into(), renown: "renown".into() },
        max_power: 100,
        ranks: ranks.into(),
        quest_types: vec![QuestType::Gathering, QuestType::Escort, QuestType::Subjugation],
        renown_for_power: None,
        party: PartyRules {
            min_members: 2,
            max_members: 5,
            min_member_rank: "B".into(),
            formed_by_players: false,
            max_quests: None,
        },
        max_solo_quests: 1,
        review_by_default: false,
        gifts: false,
        time_zone: "UTC".into(),
        heroes: true,
        gear: true,
        characters: None,
        players_propose: OptionalFlag(false),
        host_reward: None,
    }
}

/// The base of the tabletop and community presets. Each rank is a key, a name, a level and its quests' renown.
fn by_levels(ranks: [(&str, &str, i64, i64); 4], max_hunters: i64) -> Rulebook {
    let [(lowest, ..), ..] = ranks;
    let rank = |(key, name, level, renown): (&str, &str, i64, i64)| RankRules {
        key: key.into(),
        name: name.into(),
        min_hunter_power: level,
        min_power: 0,
        min_power_each: level,
        max_hunters,
        min_reward_coppers: 0,
        experience: 0,
        renown,
        herb_rarity: None,
        min_goods_price_coppers: None,
        min_monster_power: None,
    };
    Rulebook {
        words: Words { power: "level".into(), renown: "XP".into() },
        ranks: ranks.map(rank).into(),
        quest_types: vec![QuestType::Custom],
        party: PartyRules {
            min_members: 2,
            max_members: max_hunters,
            min_member_rank: lowest.into(),
            formed_by_players: true,
            max_quests: Some(DEFAULT_MAX_PARTY_QUESTS),
        },
        review_by_default: true,
        gifts: true,
        heroes: false,
        gear: false,
        ..classic()
    }
}

fn tabletop() -> Rulebook {
    let ranks =
        [("tier1", "Tier 1", 1, 0), ("tier2", "Tier 2", 5, 0), ("tier3", "Tier 3", 11, 0), ("tier4", "Tier 4", 17, 0)];
    let field =
        |key: &str, label: &str, kind| ProfileField { key: key.into(), label: label.into(), kind, choices: None };
    let fields = vec![
        field("class", "Class", FieldKind::Text),
        field("ancestry", "Ancestry", FieldKind::Text),
        field("sheet", "Sheet link", FieldKind::Link),
    ];
    Rulebook {
        currency: vec![
            coin("pp", &["platinum"], 1000, false),
            coin("gp", &["gold"], 100, true),
            coin("ep", &["electrum"], 50, false),
            coin("sp", &["silver"], 10, true),
            coin("cp", &["copper"], 1, true),
        ],
        max_power: 20,
        renown_for_power: Some(vec![
            300, 900, 2_700, 6_500, 14_000, 23_000, 34_000, 48_000, 64_000, 85_000, 100_000, 120_000, 140_000, 165_000,
            195_000, 225_000, 265_000, 305_000, 355_000,
        ]),
        characters: Some(CharacterRules { max_active: 3, needs_approval: true, fields }),
        players_propose: OptionalFlag(true),
        ..by_levels(ranks, 8)
    }
}

fn community() -> Rulebook {
    let ranks = [
        ("bronze", "Bronze", 1, 100),
        ("silver", "Silver", 10, 250),
        ("gold", "Gold", 20, 500),
        ("diamond", "Diamond", 35, 1000),
    ];
    Rulebook {
        currency: vec![Coin { plural: "coins".into(), ..coin("coin", &[], 1, true) }],
        max_power: 50,
        renown_for_power: Some((2..=50).map(|level| 50 * level * (level - 1)).collect()),
        max_solo_quests: 10,
        ..by_levels(ranks, 5)
    }
}
