//! A server's first guild: founded at the start with a given password, or later by a set-up link.

use super::{
    Db, Error, Result,
    auth::{
        password::PasswordHash,
        secret::{self, SETUP_PREFIX},
        sign_in::{self, Tokens},
    },
    context::AppContext,
    demo, guild,
    write::write,
};
use crate::{
    domain::{
        error::Code,
        guild::{GuildSetup, rulebook::Preset},
        types::{
            text::{Name, Password, Slug, Username},
            time_zone::TimeZone,
        },
    },
    store::{self, auth::setup_code, db::transaction::lock_setup, guild::Settings},
};

pub const MASTER_USERNAME: &str = "guildmaster";
const CODE_SECONDS: i64 = 60 * 60;

pub fn exists(db: &mut Db) -> Result<bool> {
    Ok(guild::id_of(db, None)?.is_some())
}

pub fn uses_demo_password(db: &mut Db) -> Result<bool> {
    Ok(store::guild::settings(db)?.is_some_and(|settings| settings.uses_demo_password))
}

/// The first guild, where nothing else is chosen.
pub fn default_setup() -> GuildSetup {
    GuildSetup {
        slug: Slug::stored("guildhall"),
        name: Name::stored("The Adventurers' Guild"),
        master_username: Username::stored(MASTER_USERNAME),
        master_name: None,
        preset: Preset::Classic,
        time_zone: TimeZone::UTC,
    }
}

/// What to put into a database that has no guild.
pub struct FirstGuild {
    pub demo: bool,
    /// The demo is classic, whatever this says.
    pub preset: Preset,
    pub password: Password,
    pub is_demo_password: bool,
}

/// Makes the signing key, and runs `work`, unless there is a guild by now.
fn unless_founded<T>(
    db: &mut Db,
    uses_demo_password: bool,
    mut work: impl FnMut(&mut Db) -> Result<T>,
) -> Result<Option<T>> {
    write(db, |db| {
        lock_setup(db)?;
        if exists(db)? {
            return Ok(None);
        }
        let signing_key = rand::random::<[u8; 32]>().to_vec();
        store::guild::save_settings(db, &Settings { signing_key, uses_demo_password })?;
        work(db).map(Some)
    })
}

/// Does nothing if another server has just founded one.
pub fn found(db: &mut Db, first: &FirstGuild) -> Result<()> {
    let password = PasswordHash::new(&first.password)?;
    unless_founded(db, first.is_demo_password, |db| {
        setup_code::delete_all(db)?;
        if first.demo {
            let (slug, name) = (Slug::stored(demo::SLUG), Name::stored(demo::NAME));
            let master_name = Some(Name::stored(demo::MASTER_NAME));
            demo::fill(db, &GuildSetup { slug, name, master_name, ..default_setup() }, &password)?;
        } else {
            guild::found(db, &GuildSetup { preset: first.preset, ..default_setup() }, &password)?;
        }
        Ok(())
    })?;
    Ok(())
}

/// A new code for a set-up link, unless there is a guild by now.
pub fn new_code(db: &mut Db) -> Result<Option<String>> {
    let code = secret::generate(SETUP_PREFIX);
    unless_founded(db, false, |db| {
        setup_code::insert(db, &secret::hash(&code), CODE_SECONDS)?;
        Ok(code.clone())
    })
}

pub fn check_code(db: &mut Db, code: &str) -> Result<()> {
    if exists(db)? {
        return Err(Code::AlreadySetUp.because("This server is set up already. Sign in instead.").into());
    }
    if !setup_code::is_valid(db, &secret::hash(code.trim()))? {
        let detail = "This set-up link is incomplete, or more than an hour old. Restart the server for a new one.";
        return Err(Code::SetupCodeNotFound.because(detail).into());
    }
    Ok(())
}

/// Founds the guild, ends every set-up link, and signs the Guild Master in.
pub fn set_up(
    db: &mut Db,
    context: &AppContext,
    code: &str,
    setup: &GuildSetup,
    password: &PasswordHash,
) -> Result<Tokens> {
    write(db, |db| {
        lock_setup(db)?;
        check_code(db, code)?;
        setup_code::delete_all(db)?;
        let guild = guild::found(db, setup, password)?;
        let account = store::auth::sign_in::lock_account(db, guild.id, guild.master.id)?;
        sign_in::begin(db, context, &account.ok_or_else(|| Error::internal("a new guild has no master"))?, None)
    })
}
