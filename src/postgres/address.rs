//! Where the managed PostgreSQL listens, and the URL that leads there.

use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::{SUPERUSER, folder::Folder};

/// Without TCP the port only names the socket file.
const SOCKET_PORT: u16 = 5432;
/// A socket's path has at most 103 bytes on macOS and 107 on Linux.
const LONGEST_SOCKET_FOLDER: usize = 103 - "/.s.PGSQL.65535".len();

/// libpq fills in what a URL leaves out from these variables, which are meant for some other database.
const NEUTRAL_SETTINGS: [(&str, &str); 12] = [
    ("PGHOSTADDR", "hostaddr="),
    ("PGOPTIONS", "options="),
    ("PGSSLMODE", "sslmode=disable"),
    ("PGREQUIRESSL", "sslmode=disable"),
    ("PGSSLROOTCERT", "sslrootcert="),
    ("PGSSLCERTMODE", "sslcertmode=disable"),
    ("PGSSLNEGOTIATION", "sslnegotiation=postgres"),
    ("PGGSSENCMODE", "gssencmode=disable"),
    ("PGCHANNELBINDING", "channel_binding=disable"),
    ("PGREQUIREAUTH", "require_auth=%21password"),
    ("PGREQUIREPEER", "requirepeer="),
    ("PGTARGETSESSIONATTRS", "target_session_attrs=any"),
];

#[derive(Clone)]
pub struct Address {
    pub socket_folder: PathBuf,
    pub loopback: Option<Loopback>,
}

#[derive(Clone)]
pub struct Loopback {
    pub port: u16,
    pub password: String,
}

impl Address {
    pub fn choose(folder: &Folder, on_loopback: bool) -> Result<Self> {
        let loopback = if on_loopback {
            let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot find a free port on 127.0.0.1")?;
            Some(Loopback { port: free.local_addr()?.port(), password: folder.password()? })
        } else {
            None
        };
        Ok(Self { socket_folder: socket_folder(folder), loopback })
    }

    pub fn port(&self) -> u16 {
        self.loopback.as_ref().map_or(SOCKET_PORT, |loopback| loopback.port)
    }

    pub fn socket(&self) -> PathBuf {
        self.socket_folder.join(format!(".s.PGSQL.{}", self.port()))
    }

    pub fn url(&self, database: &str) -> String {
        let authority = match &self.loopback {
            Some(Loopback { password, .. }) => format!("{SUPERUSER}:{password}@127.0.0.1"),
            None => format!("{SUPERUSER}@{}", percent_encode(self.socket_folder.as_os_str().as_bytes())),
        };
        let mut url = format!("postgres://{authority}:{}/{}", self.port(), percent_encode(database.as_bytes()));
        for (_, setting) in NEUTRAL_SETTINGS.iter().filter(|(variable, _)| std::env::var_os(variable).is_some()) {
            url.push(if url.contains('?') { '&' } else { '?' });
            url.push_str(setting);
        }
        url
    }
}

/// The cluster's own private folder, unless its path is too long for a socket or would be read as a list.
pub fn socket_folder(folder: &Folder) -> PathBuf {
    let cluster = folder.cluster();
    let fits = |path: &str| path.len() <= LONGEST_SOCKET_FOLDER && !path.contains([',', '"', '\n']);
    if cluster.to_str().is_some_and(fits) {
        return cluster;
    }
    let digest = hex::encode(Sha256::digest(cluster.as_os_str().as_bytes()));
    PathBuf::from(format!("/tmp/guildhall-{digest:.24}"))
}

fn percent_encode(bytes: &[u8]) -> String {
    // libpq does not read a plus as a space.
    form_urlencoded::byte_serialize(bytes).collect::<String>().replace('+', "%20")
}
