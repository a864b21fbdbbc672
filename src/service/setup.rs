//! Opening a database, making it ready to serve, and keeping it tidy.

use anyhow::{Context, anyhow, bail};

use super::{DatabaseUrl, Db, Result, auth::password::PasswordHash, context::AppContext, demo, guild, write::write};
use crate::{
    domain::{
        guild::{GuildSetup, rulebook::Preset},
        types::text::{Name, Password, Slug, Username},
    },
    store::{self, guild::Settings},
};

pub const MASTER_USERNAME: &str = "guildmaster";

/// A connection outside the pool, to a database that may still be empty.
pub fn connect(url: &DatabaseUrl) -> anyhow::Result<Db> {
    url.tls_mode().map_err(|fault| anyhow!("cannot use the database {url}: {fault}"))?;
    let mut db = store::db::connection::open_bare(url).map_err(|error| match error {
        store::Error::Unavailable(cause) => anyhow!(
            "cannot connect to the database {url}: {cause} (check that it is running, and check --database-url or DATABASE_URL)"
        ),
        other => other.into(),
    })?;
    let fault =
        store::db::host::unsuitability(&mut db, url).with_context(|| format!("cannot use the database {url}"))?;
    if let Some(fault) = fault {
        bail!("cannot use the database {url}: {fault}");
    }
    store::db::host::prepare_for_command(&mut db)?;
    Ok(db)
}

/// The most connections that the database lets this role have.
pub fn connection_limit(db: &mut Db) -> Result<usize> {
    Ok(store::db::host::connection_limit(db)?)
}

/// Gives the connection and the number of migrations that ran.
pub fn connect_and_migrate(url: &DatabaseUrl) -> anyhow::Result<(Db, usize)> {
    let mut db = connect(url)?;
    let ran = store::migration::migrate(&mut db).with_context(|| format!("cannot use the database {url}"))?;
    Ok((db, ran))
}

/// What to put into a database that has no guild.
pub struct FirstGuild {
    pub demo: bool,
    /// The demo is classic, whatever this says.
    pub preset: Preset,
    pub password: Password,
    pub is_demo_password: bool,
}

pub struct Prepared {
    pub uses_demo_password: bool,
    /// Whether the first guild was made just now.
    pub founded: bool,
}

pub fn settings(db: &mut Db) -> Result<Option<Prepared>> {
    let prepared = |found: Settings| Prepared { uses_demo_password: found.uses_demo_password, founded: false };
    Ok(store::guild::settings(db)?.map(prepared))
}

/// Makes the signing key and the first guild, unless another server has just done so.
pub fn found_first_guild(db: &mut Db, first: &FirstGuild) -> Result<Prepared> {
    let password = PasswordHash::new(&first.password)?;
    write(db, |db| {
        store::db::transaction::lock_setup(db)?;
        if let Some(prepared) = settings(db)? {
            return Ok(prepared);
        }
        let signing_key = rand::random::<[u8; 32]>().to_vec();
        let uses_demo_password = first.is_demo_password;
        store::guild::save_settings(db, &Settings { signing_key, uses_demo_password })?;
        if first.demo {
            demo::fill(db, &guild_setup(demo::SLUG, demo::NAME, Some(demo::MASTER_NAME)), &password)?;
        } else {
            guild::found(
                db,
                &GuildSetup { preset: first.preset, ..guild_setup("guildhall", "The Adventurers' Guild", None) },
                &password,
            )?;
        }
        Ok(Prepared { uses_demo_password, founded: true })
    })
}

fn guild_setup(slug: &str, name: &str, master_name: Option<&str>) -> GuildSetup {
    GuildSetup {
        slug: Slug::stored(slug),
        name: Name::stored(name),
        master_username: Username::stored(MASTER_USERNAME),
        master_name: master_name.map(Name::stored),
        preset: Preset::Classic,
    }
}

/// Deletes a batch of expired tokens, records and throttle entries, and gives its size.
pub fn sweep(db: &mut Db, context: &AppContext) -> Result<usize> {
    context.auth_cache.forget_expired();
    context.keys.forget_expired();
    context.carried_over.forget_expired();
    Ok(store::cleanup::sweep(db)?)
}
