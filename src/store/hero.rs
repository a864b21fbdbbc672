//! Heroes.

use diesel::prelude::*;

use super::{
    Db, Result,
    column::row,
    schema::heroes,
    statement::{execute, optional},
};
use crate::rules::{
    hero::{BySize, Class, Hero},
    ids::{GuildId, UserId},
    value::Tenths,
};

/// The columns of a `HeroRow`, from a source called `h`.
macro_rules! hero_columns {
    () => {
        "h.class, h.health, h.max_health, h.level, h.experience, h.small_potions, h.medium_potions, h.large_potions,
        h.bonus_exp_tenths, h.heal_rate"
    };
}
pub(super) use hero_columns;

row! {
    pub(super) struct HeroRow {
        class: Class,
        health: i64,
        max_health: i64,
        level: i64,
        experience: i64,
        small: i64,
        medium: i64,
        large: i64,
        bonus_exp: Option<Tenths>,
        heal_rate: Option<i64>,
    }
}

impl From<HeroRow> for Hero {
    fn from(row: HeroRow) -> Self {
        let HeroRow { class, health, max_health, level, experience, small, medium, large, bonus_exp, heal_rate } = row;
        Self {
            class,
            health,
            max_health,
            level,
            experience,
            inventory: BySize { small, medium, large },
            bonus_exp,
            heal_rate,
        }
    }
}

macro_rules! select_one {
    ($lock:literal) => {
        concat!("SELECT ", hero_columns!(), " FROM heroes h WHERE guild_id = $1 AND hunter_id = $2 ", $lock)
    };
}

pub fn find(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Option<Hero>> {
    Ok(optional::<HeroRow>(db, select_one!(""), &[&guild, &hunter])?.map(Hero::from))
}

pub fn lock(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Option<Hero>> {
    Ok(optional::<HeroRow>(db, select_one!("FOR UPDATE"), &[&guild, &hunter])?.map(Hero::from))
}

pub fn save(db: &mut Db, guild: GuildId, hunter: UserId, hero: &Hero) -> Result<()> {
    let sql = "INSERT INTO heroes (guild_id, hunter_id, class, health, max_health, level, experience, small_potions,
            medium_potions, large_potions, bonus_exp_tenths, heal_rate)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
        ON CONFLICT (guild_id, hunter_id) DO UPDATE SET version = excluded.version, class = $3, health = $4,
            max_health = $5, level = $6, experience = $7, small_potions = $8, medium_potions = $9, large_potions = $10,
            bonus_exp_tenths = $11, heal_rate = $12";
    let Hero { class, health, max_health, level, experience, inventory, bonus_exp, heal_rate } = hero;
    let BySize { small, medium, large } = inventory;
    execute(
        db,
        sql,
        &[&guild, &hunter, class, health, max_health, level, experience, small, medium, large, bonus_exp, heal_rate],
    )
    .map(drop)
}

pub fn delete(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    diesel::delete(heroes::table.find((hunter.0, guild.0))).execute(db)?;
    Ok(())
}
