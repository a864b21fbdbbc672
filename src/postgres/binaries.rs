//! Finds PostgreSQL's programs: the configured ones, installed ones, or a download.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, anyhow, bail};

use super::{account::Account, download};

const OLDEST_MAJOR: u32 = 15;

/// Folders with a subfolder for each installed version, and how those subfolders' names begin.
const PACKAGE_FOLDERS: [(&str, &str); 5] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
];

/// A folder with a working `postgres` and `initdb`.
#[derive(Debug)]
pub struct Binaries {
    pub folder: PathBuf,
    major: u32,
}

impl Binaries {
    fn inspect(folder: &Path, account: &Account) -> Result<Self> {
        // The real file lies beside the rest of its installation; a link on the PATH may not.
        let postgres = folder.join("postgres").canonicalize().ok();
        let real_folder = postgres.as_deref().and_then(Path::parent).filter(|real| real.join("initdb").is_file());
        let Some(folder) = real_folder else { bail!("{} has no `postgres` and `initdb`", folder.display()) };
        let cannot_run = |cause: &str| anyhow!("the `postgres` in {} does not run ({cause})", folder.display());
        let output = account.command(folder.join("postgres")).arg("--version").output();
        let output = output.map_err(|error| cannot_run(&error.to_string()))?;
        let major = first_number(&String::from_utf8_lossy(&output.stdout));
        let major = major
            .ok_or_else(|| cannot_run(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default()))?;
        Ok(Self { folder: folder.to_owned(), major })
    }

    fn suit(&self, data_version: Option<&str>) -> bool {
        self.major >= OLDEST_MAJOR && data_version.is_none_or(|version| version == self.major.to_string())
    }
}

/// Where to look, in order.
pub struct Sources {
    /// Used without a second choice.
    pub configured: Option<PathBuf>,
    pub installed: Vec<PathBuf>,
    /// Where downloads are kept.
    pub downloads: Option<PathBuf>,
    /// The base URL to download from, unless downloads are off.
    pub mirror: Option<String>,
}

impl Sources {
    pub fn from_environment() -> Self {
        let mut installed: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        installed.retain(|folder| folder.is_absolute());
        installed.extend(PACKAGE_FOLDERS.iter().flat_map(|(parent, prefix)| versions_in(Path::new(parent), prefix)));
        let mirror = env::var("GUILDHALL_PG_MIRROR").ok().filter(|mirror| !mirror.is_empty());
        Self {
            configured: env::var_os("GUILDHALL_PG_BIN").filter(|folder| !folder.is_empty()).map(PathBuf::from),
            installed,
            downloads: super::home().map(|home| home.join("downloads")),
            mirror: Some(mirror.unwrap_or_else(|| download::DEFAULT_MIRROR.to_owned())).filter(|url| url != "off"),
        }
    }

    /// Programs that can open data of this major version; for new data, of any supported one.
    pub fn find(&self, data_version: Option<&str>, account: &Account) -> Result<Binaries> {
        if let Some(folder) = &self.configured {
            return configured(folder, data_version, account);
        }
        let downloaded = self.downloads.iter().flat_map(|downloads| versions_in(downloads, download::FOLDER_PREFIX));
        let candidates = self.installed.iter().cloned().chain(downloaded);
        let mut working = candidates.filter_map(|folder| Binaries::inspect(&folder, account).ok());
        if let Some(binaries) = working.find(|binaries| binaries.suit(data_version)) {
            return Ok(binaries);
        }
        let download_failure = match (&self.mirror, &self.downloads) {
            (Some(mirror), Some(downloads)) if data_version.is_none_or(|version| version == download::MAJOR) => {
                match download::install(mirror, downloads).and_then(|folder| Binaries::inspect(&folder, account)) {
                    Ok(binaries) => return Ok(binaries),
                    Err(error) if error.to_string().contains("GLIBC_") => {
                        format!(", and the downloaded build needs glibc {}: {error:#}", download::GLIBC)
                    }
                    Err(error) => format!(", and downloading it failed: {error:#}"),
                }
            }
            _ => String::new(),
        };
        let problem = match data_version {
            Some(version) => format!("its data is from PostgreSQL {version}, which is not installed"),
            None => format!("PostgreSQL {OLDEST_MAJOR} or later is not installed"),
        };
        bail!(
            "{problem}{download_failure}. Install it with `{}`, or name its bin folder in GUILDHALL_PG_BIN, \
             or use a database of your own with --database-url",
            install_command(&fs::read_to_string("/etc/os-release").unwrap_or_default(), data_version)
        )
    }
}

fn configured(folder: &Path, data_version: Option<&str>, account: &Account) -> Result<Binaries> {
    let advice = "set GUILDHALL_PG_BIN to the bin folder of PostgreSQL";
    let binaries = Binaries::inspect(folder, account).map_err(|error| anyhow!("{error}; {advice}, or unset it"))?;
    let major = binaries.major;
    match data_version {
        _ if binaries.suit(data_version) => Ok(binaries),
        Some(version) if major >= OLDEST_MAJOR => {
            bail!("its data is from PostgreSQL {version}, but {} has {major}; {advice} {version}", folder.display())
        }
        _ => bail!("{} has PostgreSQL {major}, which is too old; {advice} {OLDEST_MAJOR} or later", folder.display()),
    }
}

/// For the system that `/etc/os-release` describes. An older system's plain package is too old, and a system has
/// packages of few versions, so the command may add PostgreSQL's own repository.
pub fn install_command(os_release: &str, version: Option<&str>) -> String {
    let field =
        |name| os_release.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim_matches('"');
    let (system, release) = (field("ID="), first_number(field("VERSION_ID=")).unwrap_or_default());
    let is_like = |family| system == family || field("ID_LIKE=").split(' ').any(|like| like == family);
    match (system, version) {
        ("", _) if cfg!(target_os = "macos") => {
            format!("brew install postgresql@{}", version.unwrap_or(download::MAJOR))
        }
        ("amzn", _) => format!("sudo dnf install postgresql{}-server", version.unwrap_or("15")),
        _ if is_like("rhel") && release < 10 => {
            format!("sudo dnf module install postgresql:{}/server", version.unwrap_or("15"))
        }
        _ if is_like("fedora") || is_like("rhel") => {
            format!("sudo dnf install postgresql{}-server", version.unwrap_or_default())
        }
        ("debian", None) if release >= 12 => "sudo apt install postgresql".into(),
        ("ubuntu", None) if release >= 23 => "sudo apt install postgresql".into(),
        _ => format!(
            "sudo apt install postgresql-common && sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh && \
             sudo apt install postgresql-{}",
            version.unwrap_or(download::MAJOR)
        ),
    }
}

/// The bin folders of the versions kept in `parent`, newest first.
fn versions_in(parent: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| name.starts_with(prefix));
    names.sort_by_key(|name| Reverse(first_number(name)));
    names.iter().map(|name| parent.join(name).join("bin")).collect()
}

fn first_number(text: &str) -> Option<u32> {
    text.split(|character: char| !character.is_ascii_digit()).find_map(|digits| digits.parse().ok())
}
