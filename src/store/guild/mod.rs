//! Guilds, and the settings of the whole server.

pub mod operator;
pub mod rulebook;
pub(super) mod tables;

use diesel::prelude::*;

use super::{
    Db, Result,
    db::expression::literal,
    economy::ledger,
    schema::{guilds, settings, users},
};
use crate::domain::{
    guild::{Guild, GuildMaster, GuildSetup, Role, rulebook::Preset},
    people::hunter::Age,
    types::{
        ids::GuildId,
        normalize::identity,
        text::{Gender, Username},
        value::Word,
    },
};

#[derive(Queryable, Insertable)]
#[diesel(table_name = settings)]
pub struct Settings {
    pub signing_key: Vec<u8>,
    pub uses_demo_password: bool,
}

pub fn settings(db: &mut Db) -> Result<Option<Settings>> {
    Ok(settings::table.select((settings::signing_key, settings::uses_demo_password)).first(db).optional()?)
}

/// A signing key that exists is kept.
pub fn save_settings(db: &mut Db, settings: &Settings) -> Result<()> {
    diesel::insert_into(settings::table)
        .values(settings)
        .on_conflict(settings::only_row)
        .do_update()
        .set(settings::uses_demo_password.eq(settings.uses_demo_password))
        .execute(db)?;
    Ok(())
}

/// A backup holds an empty signing key, and a migration empties it to have it replaced.
pub(super) fn generate_missing_signing_key(db: &mut Db) -> Result<()> {
    let missing = settings::table.filter(settings::signing_key.eq(Vec::<u8>::new()));
    diesel::update(missing).set(settings::signing_key.eq(rand::random::<[u8; 32]>().to_vec())).execute(db)?;
    Ok(())
}

pub fn insert(db: &mut Db, setup: &GuildSetup, password_hash: &str) -> Result<GuildId> {
    let guild: GuildId = diesel::insert_into(guilds::table)
        .values((guilds::slug.eq(setup.slug.as_str()), guilds::name.eq(setup.name.as_str())))
        .returning(guilds::id)
        .get_result(db)?;
    diesel::insert_into(users::table)
        .values((
            users::guild_id.eq(guild.0),
            users::role.eq(Role::GuildMaster.as_str()),
            users::username.eq(setup.master_username.as_str()),
            users::username_key.eq(identity(setup.master_username.as_str())),
            users::name.eq(setup.master_name()),
            // No search finds the Guild Master.
            users::name_key.eq(""),
            users::password_hash.eq(password_hash),
        ))
        .execute(db)?;
    ledger::open_treasury(db, guild)?;
    let mut book = setup.preset.rulebook();
    let time_zone = setup.time_zone.to_string();
    if setup.preset != Preset::Classic || book.time_zone != time_zone {
        book.time_zone = time_zone;
        self::rulebook::adopt(db, guild, &book)?;
    }
    Ok(guild)
}

/// The guild with this slug. Without a slug, the server's first guild.
pub fn id_of(db: &mut Db, slug: Option<&str>) -> Result<Option<GuildId>> {
    let ids = guilds::table.select(guilds::id);
    Ok(match slug {
        Some(slug) => ids.filter(guilds::slug.eq(slug)).first(db),
        None => ids.order(guilds::id).first(db),
    }
    .optional()?)
}

/// The Guild Master and their username.
pub fn master(db: &mut Db, guild: GuildId) -> Result<(GuildMaster, Username)> {
    let master = users::table.filter(users::guild_id.eq(guild.0)).filter(users::role.eq(literal(Role::GuildMaster)));
    let (id, name, gender, age, username) =
        master.select((users::id, users::name, users::gender, users::age, users::username)).get_result(db)?;
    Ok((GuildMaster { id, name, gender, age }, username))
}

pub fn get(db: &mut Db, id: GuildId) -> Result<Guild> {
    let (slug, name, public_board) =
        guilds::table.find(id.0).select((guilds::slug, guilds::name, guilds::public_board)).get_result(db)?;
    Ok(Guild { id, slug, name, public_board, master: master(db, id)?.0, treasury: ledger::treasury(db, id)? })
}

pub fn lock(db: &mut Db, id: GuildId) -> Result<Guild> {
    guilds::table.find(id.0).select(guilds::id).for_no_key_update().execute(db)?;
    get(db, id)
}

pub fn update(db: &mut Db, guild: &Guild) -> Result<()> {
    diesel::update(guilds::table.find(guild.id.0))
        .set((guilds::name.eq(guild.name.as_str()), guilds::public_board.eq(guild.public_board)))
        .execute(db)?;
    let master = &guild.master;
    diesel::update(users::table.find((guild.id.0, master.id.0)))
        .set((
            users::name.eq(master.name.as_str()),
            users::gender.eq(master.gender.as_ref().map(Gender::as_str)),
            users::age.eq(master.age.map(Age::get)),
        ))
        .execute(db)?;
    Ok(())
}
