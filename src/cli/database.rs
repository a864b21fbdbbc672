//! Which database a command opens.

use std::path::PathBuf;

use crate::{
    postgres::{Cluster, default_data_dir},
    service::{DatabaseUrl, Db, backup::folder::BackupFolder, startup},
};

#[derive(clap::Args)]
pub struct DatabaseArgs {
    /// The folder of Guildhall's own PostgreSQL [default: under the platform's data directory]
    #[arg(long, env = "GUILDHALL_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,

    /// Use this PostgreSQL, even if a data directory is given, as postgres://USER:PASSWORD@HOST:PORT/DATABASE
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,

    /// The folder for automatic backups, or off [default: backups in the data directory; off with a database URL]
    #[arg(long, env = "GUILDHALL_BACKUP_DIR", value_name = "DIR")]
    backup_dir: Option<PathBuf>,

    /// Use the demo guild, which has a default data directory of its own
    #[arg(long, env = "GUILDHALL_DEMO", value_parser = clap::builder::BoolishValueParser::new())]
    pub demo: bool,
}

/// Dropping it stops the managed PostgreSQL, if this command started it.
pub struct Database {
    pub url: DatabaseUrl,
    /// `None` if automatic backups are off.
    pub backups: Option<BackupFolder>,
    _cluster: Option<Cluster>,
}

impl Database {
    /// Gives the connection and the number of migrations that ran. If any are to run, it takes a backup first.
    pub fn connect_and_migrate(&self) -> anyhow::Result<(Db, usize)> {
        if let Some(backups) = &self.backups {
            backups.back_up_before_migrating(&mut startup::connect(&self.url)?)?;
        }
        startup::connect_and_migrate(&self.url)
    }
}

impl DatabaseArgs {
    /// Joins the managed PostgreSQL if a server is running it.
    pub fn open(&self) -> anyhow::Result<Database> {
        self.locate(Cluster::join_or_start)
    }

    /// As `open`, but makes no new database of a mistyped folder.
    pub fn open_existing(&self) -> anyhow::Result<Database> {
        self.locate(|folder| {
            let missing = matches!(folder.try_exists(), Ok(false));
            anyhow::ensure!(!missing, "there is no Guildhall data in {}; check --data-dir", folder.display());
            Cluster::join_or_start(folder)
        })
    }

    /// Refuses a data directory that another server holds.
    pub fn open_to_serve(&self) -> anyhow::Result<Database> {
        self.locate(Cluster::start)
    }

    /// The managed PostgreSQL's folder, unless another database is given.
    pub fn data_dir(&self) -> anyhow::Result<Option<PathBuf>> {
        self.database_url.is_none().then(|| self.folder()).transpose()
    }

    fn folder(&self) -> anyhow::Result<PathBuf> {
        self.data_dir.clone().map_or_else(|| default_data_dir(self.demo), Ok)
    }

    fn locate(&self, start: fn(&std::path::Path) -> anyhow::Result<Cluster>) -> anyhow::Result<Database> {
        let (url, cluster, default_backup_dir) = match self.database_url.as_ref() {
            Some(url) => {
                if let Some(folder) = &self.data_dir {
                    let warning =
                        format!("a database URL is set, so the data directory {} is not used", folder.display());
                    // Only `serve` has a log.
                    if tracing::dispatcher::has_been_set() {
                        tracing::warn!("{warning}");
                    } else {
                        eprintln!("warning: {warning}");
                    }
                }
                (url.clone(), None, None)
            }
            None => {
                let folder = self.folder()?;
                let cluster = start(&folder)?;
                (cluster.url(), Some(cluster), Some(folder.join("backups")))
            }
        };
        let backup_dir = self.backup_dir.clone().or(default_backup_dir);
        let backup_dir = backup_dir.filter(|folder| !folder.as_os_str().eq_ignore_ascii_case("off"));
        let backups = backup_dir.map(std::path::absolute).transpose()?.map(BackupFolder::new);
        Ok(Database { url: DatabaseUrl::new(&url).map_err(anyhow::Error::msg)?, backups, _cluster: cluster })
    }
}
