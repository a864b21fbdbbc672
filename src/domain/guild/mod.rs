//! A guild and its Guild Master.

pub mod rulebook;

use self::rulebook::Preset;
use super::{
    economy::money::Coppers,
    people::hunter::Age,
    types::{
        ids::{GuildId, UserId},
        text::{Gender, Name, Slug, Username},
        time_zone::TimeZone,
        value::{Change, word_enum},
    },
};

pub const MASTER_TITLE: &str = "Guild Master";

word_enum! {
    /// A user's role in their guild.
    Role { GuildMaster = "guild_master", Hunter = "hunter" }
}

#[derive(Debug, Clone)]
pub struct Guild {
    pub id: GuildId,
    pub slug: Slug,
    pub name: Name,
    pub master: GuildMaster,
    pub treasury: Coppers,
    pub public_board: bool,
}

#[derive(Debug, Clone)]
pub struct GuildMaster {
    pub id: UserId,
    pub name: Name,
    pub gender: Option<Gender>,
    pub age: Option<Age>,
}

#[derive(Debug, Clone)]
pub struct GuildSetup {
    pub slug: Slug,
    pub name: Name,
    pub master_username: Username,
    pub master_name: Option<Name>,
    pub preset: Preset,
    pub time_zone: TimeZone,
}

impl GuildSetup {
    pub fn master_name(&self) -> &str {
        self.master_name.as_ref().map_or(MASTER_TITLE, Name::as_str)
    }
}

#[derive(Debug, Clone)]
pub struct GuildChanges {
    pub name: Change<Name>,
    pub master: Change<MasterChanges>,
    pub public_board: Change<bool>,
}

#[derive(Debug, Clone)]
pub struct MasterChanges {
    pub name: Change<Name>,
    pub gender: Change<Option<Gender>>,
    pub age: Change<Option<Age>>,
}

impl Guild {
    pub fn apply(&mut self, changes: &GuildChanges) {
        changes.name.apply(&mut self.name);
        changes.public_board.apply(&mut self.public_board);
        if let Change::Set(master) = &changes.master {
            master.name.apply(&mut self.master.name);
            master.gender.apply(&mut self.master.gender);
            master.age.apply(&mut self.master.age);
        }
    }
}
