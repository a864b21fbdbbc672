//! The numbers of heroes and gear, so that no client has to copy them.

use actix_web::get;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{ApiResult, Call, Reply, authenticate::Anonymous},
        routes::Routes,
    },
    domain::{
        hero::rules,
        hero::{BySize, Class, HeroAmount, MAX_NUMBER},
        types::value::{Tenths, Word},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(get_rules);
}

/// The numbers of heroes and gear.
#[derive(Serialize, ToSchema)]
struct Rules {
    heroes: HeroRules,
    gear: GearRules,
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
    /// The limit on a hero's other numbers.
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
    fn new(heroes: &rules::HeroRules, gear: &rules::GearRules) -> Self {
        let classes = Class::ALL.iter().map(|&class| {
            let numbers = heroes.of(class);
            let (bonus_exp, bonus_exp_per_level) =
                numbers.bonus_exp.map(|bonus| (bonus.start, bonus.per_level)).unzip();
            let (heal_rate, heal_rate_per_level) = numbers.heal_rate.map(|rate| (rate.start, rate.per_level)).unzip();
            let health_per_level = numbers.health_per_level;
            ClassRules { class, health_per_level, bonus_exp, bonus_exp_per_level, heal_rate, heal_rate_per_level }
        });
        Self {
            heroes: HeroRules {
                starting_health: heroes.starting_health,
                starting_potions: heroes.starting_potions,
                potion_healing: heroes.potion_healing,
                level_up_over: heroes.level_up_over,
                max_level: heroes.max_level,
                max_amount: HeroAmount::GREATEST,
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

/// Read the numbers of heroes and gear
///
/// They are the same in every guild. A guild's coins, ranks and party rules are at `/guild/rulebook`.
#[utoipa::path(tag = "guild", security(("anonymous" = [])), responses((status = 200, body = Rules)))]
#[get("/rules")]
async fn get_rules(_: Call<Anonymous>) -> ApiResult {
    Ok(Reply::ok(Rules::new(&rules::HEROES, &rules::GEAR))?.into())
}
