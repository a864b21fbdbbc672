//! The numbers of the classic game, so that no client repeats them.

use actix_web::get;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{ApiResult, Call, Reply, authenticate::Anonymous},
        routes::Routes,
    },
    domain::{
        guild::rulebook::{
            CLASSIC, Rank,
            fixed::{GEAR, HEROES},
        },
        hero::{BySize, Class, Dose, MAX_NUMBER},
        quest::objective::Rarity,
        types::value::{Tenths, Word},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(get_rules);
}

/// Ranks come best first, and every minimum is inclusive.
#[derive(Serialize, ToSchema)]
struct Rules {
    coppers_per_silver: i64,
    coppers_per_gold: i64,
    hunter_ranks: Vec<HunterRankRules>,
    quest_ranks: Vec<QuestRankRules>,
    party: PartyRules,
    heroes: HeroRules,
    gear: GearRules,
}

/// The powers of one rank of hunter.
#[derive(Serialize, ToSchema)]
struct HunterRankRules {
    rank: Rank,
    min_power: i64,
    max_power: i64,
}

/// What a quest of one rank asks and gives, and which objectives have that rank.
#[derive(Serialize, ToSchema)]
struct QuestRankRules {
    rank: Rank,
    min_power: i64,
    max_hunters: i64,
    min_reward_coppers: i64,
    experience: i64,
    herb_rarity: Rarity,
    min_goods_price_coppers: i64,
    min_monster_power: i64,
}

/// Who may form a party.
#[derive(Serialize, ToSchema)]
struct PartyRules {
    min_members: i64,
    max_members: i64,
    min_member_rank: Rank,
}

/// The numbers of heroes.
#[derive(Serialize, ToSchema)]
struct HeroRules {
    starting_health: i64,
    starting_potions: BySize,
    potion_healing: BySize,
    /// A hero levels up when its experience goes over this.
    level_up_over: i64,
    max_level: i64,
    /// The most damage or experience given at once.
    max_amount: i64,
    /// Where a hero's other numbers stop.
    max_number: i64,
    classes: Vec<ClassRules>,
}

/// What a class starts with and gains at each level. Null where the class has no such number.
#[derive(Serialize, ToSchema)]
struct ClassRules {
    class: Class,
    /// Multiplied by the new level.
    health_per_level: i64,
    #[schema(value_type = Option<f64>)]
    bonus_exp: Option<Tenths>,
    #[schema(value_type = Option<f64>)]
    bonus_exp_per_level: Option<Tenths>,
    heal_rate: Option<i64>,
    heal_rate_per_level: Option<i64>,
}

/// The numbers of gear.
#[derive(Serialize, ToSchema)]
struct GearRules {
    min_stamina_decrease: i64,
    max_stamina_decrease: i64,
    #[schema(value_type = f64)]
    speed_per_defense: Tenths,
}

impl Rules {
    fn classic() -> Self {
        let (book, heroes, gear) = (&CLASSIC, &HEROES, &GEAR);
        let hunter_ranks = book.all_ranks().rev().scan(book.max_power, |max_power, rank| {
            let max_power = std::mem::replace(max_power, rank.min_hunter_power - 1);
            Some(HunterRankRules { rank: rank.clone(), min_power: rank.min_hunter_power, max_power })
        });
        let quest_ranks = book.all_ranks().rev().filter_map(|rank| {
            Some(QuestRankRules {
                rank: rank.clone(),
                min_power: rank.min_power,
                max_hunters: rank.max_hunters,
                min_reward_coppers: rank.min_reward_coppers,
                experience: rank.experience,
                herb_rarity: rank.herb_rarity?,
                min_goods_price_coppers: rank.min_goods_price_coppers?,
                min_monster_power: rank.min_monster_power?,
            })
        });
        let worth = |name| book.currency.iter().find(|coin| coin.name == name).map_or(1, |coin| coin.coppers);
        let classes = Class::ALL.iter().map(|&class| {
            let numbers = heroes.of(class);
            let (bonus_exp, bonus_exp_per_level) =
                numbers.bonus_exp.map(|bonus| (bonus.start, bonus.per_level)).unzip();
            let (heal_rate, heal_rate_per_level) = numbers.heal_rate.map(|rate| (rate.start, rate.per_level)).unzip();
            let health_per_level = numbers.health_per_level;
            ClassRules { class, health_per_level, bonus_exp, bonus_exp_per_level, heal_rate, heal_rate_per_level }
        });
        Self {
            coppers_per_silver: worth("silver"),
            coppers_per_gold: worth("gold"),
            hunter_ranks: hunter_ranks.collect(),
            quest_ranks: quest_ranks.collect(),
            party: PartyRules {
                min_members: book.party.min_members,
                max_members: book.party.max_members,
                min_member_rank: book.rank_at(book.place_of_power(book.min_member_power())),
            },
            heroes: HeroRules {
                starting_health: heroes.starting_health,
                starting_potions: heroes.starting_potions,
                potion_healing: heroes.potion_healing,
                level_up_over: heroes.level_up_over,
                max_level: heroes.max_level,
                max_amount: Dose::GREATEST,
                max_number: MAX_NUMBER,
                classes: classes.collect(),
            },
            gear: GearRules {
                min_stamina_decrease: gear.min_stamina_decrease,
                max_stamina_decrease: gear.max_stamina_decrease,
                speed_per_defense: gear.speed_per_defense,
            },
        }
    }
}

/// Read the classic game's numbers
///
/// Heroes and gear have these in every guild. For the rest, a guild's own are at `/guild/rulebook`.
#[utoipa::path(tag = "guild", security(("stranger" = [])), responses((status = 200, body = Rules)))]
#[get("/rules")]
async fn get_rules(_: Call<Anonymous>) -> ApiResult {
    Ok(Reply::ok(Rules::classic())?.into())
}
