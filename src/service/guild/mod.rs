//! Founding, reading and renaming a guild.

pub mod operator;
pub mod rulebook;

use super::{
    Db, Result,
    auth::{
        access::{Caller, May, need::Settings},
        password::PasswordHash,
    },
    write::{Precondition, emit, in_transaction, write},
};
use crate::{
    domain::{
        event::{Event, GuildEvent},
        guild::{Guild, GuildChanges, GuildSetup},
        types::{
            ids::GuildId,
            text::{Slug, Text},
        },
    },
    store,
};

/// For the server's operator, who belongs to no guild.
pub fn found(db: &mut Db, setup: &GuildSetup, password: &PasswordHash) -> Result<Guild> {
    write(db, |db| {
        let id = store::guild::insert(db, setup, &password.0)?;
        Ok(store::guild::get(db, id)?)
    })
}

/// The guild with this slug, in any letter case. Without a slug, the server's first guild.
pub(super) fn id_of(db: &mut Db, slug: Option<&str>) -> Result<Option<GuildId>> {
    match slug.map(|slug| Slug::parse(&slug.to_ascii_lowercase())).transpose() {
        Ok(slug) => Ok(store::guild::id_of(db, slug.as_ref().map(Slug::as_str))?),
        Err(_) => Ok(None),
    }
}

pub fn get(db: &mut Db, caller: &Caller) -> Result<Guild> {
    Ok(store::guild::get(db, caller.guild)?)
}

pub fn update(
    db: &mut Db,
    officer: &May<Settings>,
    changes: &GuildChanges,
    if_match: Precondition<Guild>,
) -> Result<Guild> {
    in_transaction(db, officer, |db| {
        let mut guild = store::guild::lock(db, officer.guild)?;
        if_match(Some(&guild))?;
        guild.apply(changes);
        store::guild::update(db, &guild)?;
        let data = GuildEvent { guild_id: guild.id.0, guild_name: guild.name.to_string() };
        emit(db, officer, Event::GuildUpdated(data))?;
        Ok(guild)
    })
}
