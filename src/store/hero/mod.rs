//! Reading heroes. `apply` writes them.

pub mod experience;
pub mod gear;

use diesel::prelude::*;

use super::{
    Db, Result,
    db::column::{SqlOf, Typed},
    schema::heroes,
};
use crate::domain::{
    hero::{BySize, Class, Hero},
    types::{
        ids::{GuildId, UserId, Version},
        value::Tenths,
    },
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = heroes)]
pub(super) struct HeroRow {
    version: Version,
    class: Class,
    health: i64,
    max_health: i64,
    level: i64,
    experience: i64,
    small_potions: i64,
    medium_potions: i64,
    large_potions: i64,
    bonus_exp_tenths: Option<Tenths>,
    heal_rate: Option<i64>,
}

impl Typed for HeroRow {
    type Sql = SqlOf<Self>;
}

impl From<HeroRow> for (Hero, Version) {
    fn from(row: HeroRow) -> Self {
        let HeroRow { class, health, max_health, level, experience, bonus_exp_tenths: bonus_exp, heal_rate, .. } = row;
        let inventory = BySize { small: row.small_potions, medium: row.medium_potions, large: row.large_potions };
        (Hero { class, health, max_health, level, experience, inventory, bonus_exp, heal_rate }, row.version)
    }
}

pub fn find(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Option<(Hero, Version)>> {
    let hero = heroes::table.find((hunter.0, guild.0)).select(HeroRow::as_select());
    Ok(hero.get_result(db).optional()?.map(Into::into))
}

pub fn lock(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Option<(Hero, Version)>> {
    let hero = heroes::table.find((hunter.0, guild.0)).select(HeroRow::as_select());
    Ok(hero.for_update().get_result(db).optional()?.map(Into::into))
}
