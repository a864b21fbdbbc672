//! Opening a database, and making it ready to serve.

use anyhow::{Context, anyhow, bail};

use super::{DatabaseUrl, Db, Result};
use crate::store;

/// A connection outside the pool, to a database that may still be empty.
pub fn connect(url: &DatabaseUrl) -> anyhow::Result<Db> {
    url.tls_settings().map_err(|fault| anyhow!("cannot use the database {url}: {fault}"))?;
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
