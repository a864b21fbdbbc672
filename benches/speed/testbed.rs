//! The benchmark's PostgreSQL, its databases, and pgbench, which gives the baseline.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use diesel::connection::SimpleConnection;
use diesel::sql_types::Text;
use diesel::{Connection, PgConnection, RunQueryDsl, dsl, select};
use tempfile::TempDir;

use crate::Options;
use crate::load::CONNECTIONS;
use crate::postgres::Cluster;
use crate::server::Server;

/// Always there, and never measured.
const ADMIN_DATABASE: &str = "postgres";
const BASELINE_DATABASE: &str = "pgbench";

pub fn temporary_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("guildhall-bench-").tempdir()?;
    // Under root, PostgreSQL runs as another user, who must be able to reach its data.
    fs::set_permissions(folder.path(), Permissions::from_mode(0o755))?;
    Ok(folder)
}

pub struct Testbed<'a> {
    pub options: &'a Options,
    pub folder: PathBuf,
    cluster: Cluster,
}

impl<'a> Testbed<'a> {
    pub fn open(folder: &Path, options: &'a Options) -> Result<Self> {
        let testbed = Self { options, folder: folder.to_owned(), cluster: Cluster::start_on_loopback(folder)? };
        for setting in ["fsync", "synchronous_commit"] {
            ensure!(testbed.query(&format!("current_setting('{setting}')"))? == "on", "{setting} must be on");
        }
        Ok(testbed)
    }

    pub fn describe(&self) -> Result<String> {
        let (version, cores) =
            (self.query("current_setting('server_version')")?, std::thread::available_parallelism()?);
        let server = self.options.server.display();
        Ok(format!("{server} on {cores} cores, with PostgreSQL {version} over loopback TCP and fsync on."))
    }

    pub fn serve(&self, database: &str) -> Result<Server> {
        self.serve_with(&self.options.server, database)
    }

    pub fn serve_with(&self, binary: &Path, database: &str) -> Result<Server> {
        let log = self.folder.join(format!("{database}.log"));
        Server::start(binary, self.options, &log, ["--database-url", &self.cluster.url_of(database)])
    }

    pub fn connect(&self, database: &str) -> Result<PgConnection> {
        Ok(PgConnection::establish(&self.cluster.url_of(database))?)
    }

    pub fn execute(&self, database: &str, sql: &str) -> Result<()> {
        self.connect(database)?.batch_execute(sql).with_context(|| sql.to_owned())
    }

    /// Vacuums and analyses as autovacuum would, which leaves alone the tables that were never written.
    pub fn vacuum(&self, database: &str) -> Result<()> {
        let written = "(SELECT string_agg(relid::regclass::text, ', ') FROM pg_stat_user_tables WHERE pg_relation_size(relid) > 0)";
        self.execute(database, &format!("VACUUM ANALYZE {}", self.query_in(database, written)?))
    }

    fn query(&self, expression: &str) -> Result<String> {
        self.query_in(ADMIN_DATABASE, expression)
    }

    fn query_in(&self, database: &str, expression: &str) -> Result<String> {
        Ok(select(dsl::sql::<Text>(expression)).get_result(&mut self.connect(database)?)?)
    }

    /// Creates and fills a database, unless an earlier run finished doing so.
    pub fn seed(&self, database: &str, fill: impl FnOnce() -> Result<()>) -> Result<()> {
        let comment =
            format!("SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = '{database}'");
        if self.query(&format!("coalesce(({comment}), '')"))? == "seeded" {
            println!("Reusing {database}, so its figures are not from straight after an import.");
            return Ok(());
        }
        let start = Instant::now();
        self.copy("template1", database)?;
        fill()?;
        eprintln!("seeded {database} in {:.1} s", start.elapsed().as_secs_f64());
        self.execute(ADMIN_DATABASE, &format!("COMMENT ON DATABASE {database} IS 'seeded'"))
    }

    /// Replaces `copy`. Copying files leaves no backlog of WAL to disturb what is measured next.
    pub fn copy(&self, original: &str, copy: &str) -> Result<()> {
        self.execute(ADMIN_DATABASE, &format!("DROP DATABASE IF EXISTS {copy} WITH (FORCE)"))?;
        self.execute(ADMIN_DATABASE, &format!("CREATE DATABASE {copy} TEMPLATE {original} STRATEGY FILE_COPY"))
    }

    /// Makes pgbench's tables afresh, so that it starts as clean as the guild does.
    pub fn prepare_baseline(&self) -> Result<()> {
        self.copy("template1", BASELINE_DATABASE)?;
        self.pgbench(&["-i", "-q", "-s", "10"]).map(drop)
    }

    /// Transactions a second of a built-in script: `-S` or `-N`.
    pub fn baseline(&self, script: &str) -> Result<f64> {
        // Its connections are new, and the server's are warm, so its first second is left out. Connecting counts
        // against its time too.
        let (clients, seconds) = (CONNECTIONS.to_string(), (self.options.seconds + 2).to_string());
        let log = self.pgbench(&[script, "-M", "prepared", "-c", &clients, "-T", &seconds, "--progress", "1"])?;
        let rate = |line: &str| line.strip_prefix("progress: ")?.split(", ").nth(1)?.strip_suffix(" tps")?.parse().ok();
        let rates: Vec<f64> = log.lines().filter_map(rate).skip(1).collect();
        ensure!(!rates.is_empty(), "pgbench hardly got started; raise --seconds:\n{log}");
        Ok(rates.iter().sum::<f64>() / rates.len() as f64)
    }

    /// Runs pgbench and returns its log.
    fn pgbench(&self, arguments: &[&str]) -> Result<String> {
        let program = Path::new(&self.query("(SELECT setting FROM pg_config WHERE name = 'BINDIR')")?).join("pgbench");
        let output = Command::new(&program).args(arguments).arg(self.cluster.url_of(BASELINE_DATABASE)).output();
        let output = output.with_context(|| format!("cannot run {}", program.display()))?;
        ensure!(output.status.success(), "pgbench failed:\n{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stderr)?)
    }
}
