//! Heroes.

pub mod gear;

use actix_web::{delete, get, patch, post};
use serde::Serialize;
use utoipa::ToSchema;

use super::Routes;
use crate::{
    api::{
        http::{ApiResult, Call, Reply},
        input::input,
    },
    domain::{
        hero::{
            BySize, Class, Count, Experience, Health, Hero, HeroAmount, HeroChanges, InventoryChanges, Level,
            PotionSize,
        },
        types::value::{Change, Tenths},
    },
    service::{
        auth::access::{
            May, SelfOr,
            need::{Read, Rewards},
        },
        hero,
    },
};

pub fn routes(config: &mut Routes) {
    config
        .service(get_hero)
        .service(create_hero)
        .service(update_hero)
        .service(delete_hero)
        .service(drink_potion)
        .service(magic_heal)
        .service(damage_hero)
        .service(give_experience);
}

/// A hunter's hero.
#[derive(Serialize, ToSchema)]
#[schema(as = Hero)]
pub struct HeroBody {
    class: Class,
    health: i64,
    max_health: i64,
    level: i64,
    experience: i64,
    inventory: BySize,
    /// An Archer's only.
    #[schema(value_type = Option<f64>)]
    bonus_exp: Option<Tenths>,
    /// A Mage's only.
    heal_rate: Option<i64>,
    /// All of the above as text.
    display: String,
}

impl From<Hero> for HeroBody {
    fn from(hero: Hero) -> Self {
        let Hero { class, health, max_health, level, experience, inventory, bonus_exp, heal_rate } = hero;
        Self {
            class,
            health,
            max_health,
            level,
            experience,
            inventory,
            bonus_exp,
            heal_rate,
            display: hero.to_string(),
        }
    }
}

input! {
    /// Any field but `class` and `overwrite` needs `rewards`.
    struct NewHero {
        class: Class,
        /// Confirms that a living hero is to be replaced.
        overwrite: Option<bool>,
        health: Change<Health>,
        max_health: Change<Health>,
        level: Change<Level>,
        experience: Change<Experience>,
        inventory: Change<InventoryChanges>,
        /// An Archer's only; whole tenths.
        bonus_exp: Change<Tenths>,
        /// A Mage's only.
        heal_rate: Change<Count>,
    }
}

input! {
    /// How many potions of each size the hero now has. Sizes left out stay.
    impl InventoryChanges as "InventoryChanges" {
        small: Change<Count>,
        medium: Change<Count>,
        large: Change<Count>,
    }
}

/// Create a hero
#[utoipa::path(
    tag = "heroes", security(("own_or_rewards" = [])),
    request_body(content = NewHero, example = json!({"class": "mage", "overwrite": true})),
    responses((status = 201, body = HeroBody), (status = 403, description = "own_affair"), (status = 409, description = "hero_exists not_in_rulebook"), (status = 412, description = "precondition_failed")),
)]
#[post("/hunters/{id}/hero")]
async fn create_hero(call: Call<SelfOr<Rewards>, NewHero>) -> ApiResult {
    let if_match = call.if_match();
    call.run(move |db, who, new| {
        let NewHero { class, overwrite, health, max_health, level, experience, inventory, bonus_exp, heal_rate } = *new;
        let numbers = HeroChanges { health, max_health, level, experience, inventory, bonus_exp, heal_rate };
        let hero = hero::create(db, who, class, overwrite.unwrap_or(false), &numbers, &if_match.on::<HeroBody, _>())?;
        Reply::created(&format!("/hunters/{}/hero", who.hunter()), HeroBody::from(hero))
    })
    .await
}

/// Read a hero
#[utoipa::path(tag = "heroes", security(("own_or_read" = [])), responses((status = 200, body = HeroBody, headers(("ETag"))), (status = 404, description = "no_hero")))]
#[get("/hunters/{id}/hero")]
async fn get_hero(call: Call<SelfOr<Read>>) -> ApiResult {
    call.run(|db, who, _| Reply::tagged(HeroBody::from(hero::get(db, who)?))).await
}

input! {
    /// Fields left out stay.
    impl HeroChanges as "HeroChanges" {
        /// At most max health.
        health: Change<Health>,
        max_health: Change<Health>,
        level: Change<Level>,
        experience: Change<Experience>,
        inventory: Change<InventoryChanges>,
        /// An Archer's only; whole tenths.
        bonus_exp: Change<Tenths>,
        /// A Mage's only.
        heal_rate: Change<Count>,
    }
}

/// Set a hero's numbers and potions
#[utoipa::path(
    tag = "heroes", security(("rewards" = [])),
    request_body(content = HeroChanges, example = json!({"inventory": {"large": 3}})),
    responses((status = 200, body = HeroBody, headers(("ETag"))), (status = 403, description = "own_affair"), (status = 404, description = "no_hero"), (status = 412, description = "precondition_failed")),
)]
#[patch("/hunters/{id}/hero")]
async fn update_hero(call: Call<May<Rewards>, HeroChanges>) -> ApiResult {
    let id = call.hunter().await?;
    let if_match = call.if_match();
    call.run(move |db, officer, changes| {
        Reply::tagged(HeroBody::from(hero::update(db, officer, id, changes, &if_match.on::<HeroBody, _>())?))
    })
    .await
}

/// Delete a hero
#[utoipa::path(tag = "heroes", security(("rewards" = [])), responses((status = 204), (status = 403, description = "own_affair"), (status = 404, description = "no_hero"), (status = 412, description = "precondition_failed")))]
#[delete("/hunters/{id}/hero")]
async fn delete_hero(call: Call<May<Rewards>>) -> ApiResult {
    let id = call.hunter().await?;
    let if_match = call.if_match();
    call.run(move |db, officer, _| hero::delete(db, officer, id, &if_match.on::<HeroBody, _>()).map(Reply::no_content))
        .await
}

input! {
    struct PotionRequest {
        size: PotionSize,
    }
}

/// Drink a potion
///
/// It is used up even at full health.
#[utoipa::path(
    tag = "heroes", security(("own_or_rewards" = [])),
    request_body(content = PotionRequest, example = json!({"size": "small"})),
    responses((status = 200, body = HeroBody), (status = 404, description = "no_hero"), (status = 409, description = "potion_unavailable"), (status = 412, description = "precondition_failed")),
)]
#[post("/hunters/{id}/hero/potion")]
async fn drink_potion(call: Call<SelfOr<Rewards>, PotionRequest>) -> ApiResult {
    let if_match = call.if_match();
    call.run(move |db, who, body| {
        Reply::ok(HeroBody::from(hero::drink(db, who, body.size, &if_match.on::<HeroBody, _>())?))
    })
    .await
}

/// Use a Mage's magic heal
#[utoipa::path(
    tag = "heroes", security(("own_or_rewards" = [])),
    responses((status = 200, body = HeroBody), (status = 404, description = "no_hero"), (status = 409, description = "not_a_mage"), (status = 412, description = "precondition_failed")),
)]
#[post("/hunters/{id}/hero/magic-heal")]
async fn magic_heal(call: Call<SelfOr<Rewards>>) -> ApiResult {
    let if_match = call.if_match();
    call.run(move |db, who, _| Reply::ok(HeroBody::from(hero::magic_heal(db, who, &if_match.on::<HeroBody, _>())?)))
        .await
}

input! {
    struct AmountRequest {
        amount: HeroAmount,
    }
}

/// What damage did.
#[derive(Serialize, ToSchema)]
struct DamageResult {
    fainted: bool,
    /// Null after fainting.
    hero: Option<HeroBody>,
}

/// Damage a hero
///
/// Below 1 health the hero faints and is gone.
#[utoipa::path(
    tag = "heroes", security(("rewards" = [])),
    request_body(content = AmountRequest, example = json!({"amount": 30})),
    responses((status = 200, body = DamageResult), (status = 403, description = "own_affair"), (status = 404, description = "no_hero"), (status = 412, description = "precondition_failed")),
)]
#[post("/hunters/{id}/hero/damage")]
async fn damage_hero(call: Call<May<Rewards>, AmountRequest>) -> ApiResult {
    let id = call.hunter().await?;
    let if_match = call.if_match();
    call.run(move |db, officer, body| {
        let hero = hero::damage(db, officer, id, body.amount, &if_match.on::<HeroBody, _>())?;
        Reply::ok(DamageResult { fainted: hero.is_none(), hero: hero.map(Into::into) })
    })
    .await
}

/// What experience did.
#[derive(Serialize, ToSchema)]
struct ExperienceResult {
    leveled_up: bool,
    hero: HeroBody,
}

/// Give a hero experience
#[utoipa::path(
    tag = "heroes", security(("rewards" = [])),
    request_body(content = AmountRequest, example = json!({"amount": 400})),
    responses((status = 200, body = ExperienceResult), (status = 403, description = "own_affair"), (status = 404, description = "no_hero"), (status = 412, description = "precondition_failed")),
)]
#[post("/hunters/{id}/hero/experience")]
async fn give_experience(call: Call<May<Rewards>, AmountRequest>) -> ApiResult {
    let id = call.hunter().await?;
    let if_match = call.if_match();
    call.run(move |db, officer, body| {
        let (hero, leveled_up) = hero::give_experience(db, officer, id, body.amount, &if_match.on::<HeroBody, _>())?;
        Reply::ok(ExperienceResult { leveled_up, hero: hero.into() })
    })
    .await
}
