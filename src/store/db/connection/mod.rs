//! Opening one connection, and saying why that failed without giving away its password.

mod settings;
mod tls;

use std::{borrow::Cow, fmt};

use diesel::Connection;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use self::{settings::Settings, tls::Overrides};
use crate::store::{Db, Error, Result};

/// libpq's settings for giving up on a database that has gone quiet. The URL's own values win.
const TIMEOUTS: [(&str, &str); 5] = [
    ("connect_timeout", "3"),
    ("keepalives_idle", "10"),
    ("keepalives_interval", "2"),
    ("keepalives_count", "3"),
    ("tcp_user_timeout", "15000"),
];

/// What every session needs, whatever the database's defaults are.
pub(in crate::store) const SETTINGS: &str =
    "SET client_min_messages = error; SET default_transaction_isolation = 'read committed'";

/// How libpq, PostgreSQL and hosted databases say that the URL, the environment or the server asks for TLS.
const SIGNS_OF_TLS: [&str; 5] = ["SSL", "TLS", "sslmode", "no encryption", "channel binding"];

/// A libpq connection string. It displays without its password.
#[derive(Clone)]
pub struct DatabaseUrl {
    text: String,
    /// `None` if libpq cannot read the text. It says why on connecting.
    settings: Option<Settings>,
}

impl DatabaseUrl {
    pub fn new(url: &str) -> std::result::Result<Self, String> {
        let text = url.trim();
        let url = Self { text: text.to_owned(), settings: settings::parse(text) };
        if !url.is_uri() && (text.contains("://") || !text.contains('=')) {
            return Err("the database URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE".into());
        }
        if url.password_before_host().is_some_and(|password| password.contains(['@', '/'])) {
            return Err("the password in the database URL must be percent-encoded: %40 for @ and %2F for /".into());
        }
        Ok(url)
    }

    fn is_uri(&self) -> bool {
        self.text.starts_with("postgres://") || self.text.starts_with("postgresql://")
    }

    fn setting(&self, keyword: &str) -> Option<Cow<'_, str>> {
        self.settings.as_ref()?.get(keyword).map(|value| String::from_utf8_lossy(value))
    }

    /// As it was typed. libpq cannot tell: it takes what follows a bare @ or / for the host or the database.
    fn password_before_host(&self) -> Option<&str> {
        let (_, rest) = self.text.split_once("://")?;
        // An @ after `?name=` belongs to that setting's value.
        let settings =
            rest.rfind('?').filter(|&at| rest.split_at(at).0.contains('/') && rest.split_at(at).1.contains('='));
        let (user_info, _) = settings.map_or(rest, |at| rest.split_at(at).0).rsplit_once('@')?;
        user_info.split_once(':').map(|(_, password)| password)
    }

    /// libpq quotes the parts of a URL that it cannot parse.
    fn without_password(&self, message: &str) -> String {
        let in_query = self.text.split(['?', '&']).filter_map(|pair| pair.strip_prefix("password="));
        let passwords = self.password_before_host().into_iter().chain(in_query);
        let hide = |message: String, password| message.replace(&format!("\"{password}\""), "\"***\"");
        let message = message.replace(&self.text, &self.to_string());
        passwords.fold(message, hide).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The TLS settings that replace the URL's, or why this URL must not be used.
    pub fn tls_settings(&self) -> std::result::Result<Overrides, &'static str> {
        let Some(settings) = &self.settings else { return Ok(&[]) };
        tls::decide(settings, |name| std::env::var(name).ok(), cfg!(feature = "tls"))
    }

    fn for_libpq(&self, tls_settings: Overrides) -> String {
        let Some(own) = &self.settings else { return self.text.clone() };
        let mut settings = Settings::from(TIMEOUTS.map(|(keyword, value)| (keyword.into(), value.into())));
        settings.extend(own.clone());
        settings.extend(tls_settings.iter().map(|&(keyword, value)| (keyword.into(), value.into())));
        let pairs =
            settings.iter().map(|(keyword, value)| format!("{keyword}={}", percent_encode(value, NON_ALPHANUMERIC)));
        format!("postgres://?{}", pairs.collect::<Vec<_>>().join("&"))
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_uri() {
            let shown = ["host", "port", "dbname"].map(|key| self.setting(key).map(|value| format!("{key}={value}")));
            return f.write_str(&shown.into_iter().flatten().collect::<Vec<_>>().join(" "));
        }
        let hidden = self.password_before_host().map(|word| self.text.replacen(&format!(":{word}@"), "@", 1));
        let url = hidden.as_ref().unwrap_or(&self.text);
        let address = url.split_once('?').map_or(url.as_str(), |(address, _)| address);
        // A socket's folder says more than the URL that encodes it.
        match self.setting("host").filter(|_| address.contains("@%2F")) {
            Some(folder) => write!(f, "in {folder}"),
            None => f.write_str(address),
        }
    }
}

/// With none of Guildhall's settings yet.
pub fn open_bare(url: &DatabaseUrl) -> Result<Db> {
    let tls_settings = url.tls_settings().map_err(|fault| Error::Unavailable(fault.into()))?;
    Db::establish(&url.for_libpq(tls_settings)).map_err(|error| {
        let cause = url.without_password(&error.to_string());
        let wants_tls = !cfg!(feature = "tls") && SIGNS_OF_TLS.iter().any(|sign| cause.contains(sign));
        let hint = if wants_tls {
            "; this build has no TLS: if that is needed, build with `--features tls`"
        } else if !tls_settings.is_empty() && cause.contains("certificate") {
            "; use the host name that its certificate has, and add sslrootcert=FILE to the URL, naming the root \
            certificate of its authority"
        } else {
            ""
        };
        Error::Unavailable(cause + hint)
    })
}

#[cfg(test)]
pub fn open(url: &DatabaseUrl) -> Result<Db> {
    use diesel::connection::SimpleConnection;

    let mut db = open_bare(url)?;
    db.batch_execute(SETTINGS)?;
    Ok(db)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_never_shown() {
        for (url, shown) in [
            ("postgres://gm:s3cret@db:5432/hall?sslmode=disable", "postgres://gm@db:5432/hall"),
            ("postgres://db/hall?password=s3cret", "postgres://db/hall"),
            ("postgres://db:5432/hall?user=gm@corp&password=s3cret", "postgres://db:5432/hall"),
            ("postgres://gm:s3cret@%2Fsrv%2Fold%20hall:5432/hall", "in /srv/old hall"),
            ("host=db password=s3cret dbname=hall", "host=db dbname=hall"),
        ] {
            assert_eq!(DatabaseUrl::new(url).unwrap().to_string(), shown);
        }
        let url = DatabaseUrl::new("postgres://gm:s3cret%zz@db/hall").unwrap();
        assert_eq!(url.without_password("invalid token: \"s3cret%zz\"\n"), "invalid token: \"***\"");
        assert!(DatabaseUrl::new("postgres://gm:s3@cret@db/hall").is_err_and(|message| !message.contains("cret")));
    }

    #[test]
    fn what_libpq_cannot_read_is_explained_without_the_password() {
        for (url, cause) in [
            ("postgres://gm:s3cret%zz@db/hall", "invalid percent-encoded token"),
            ("postgres://db/hall?password=s3cret%zz", "invalid percent-encoded token"),
            ("postgres://gm:s3cret@[::1/hall", "IPv6"),
            ("postgres://gm:s3cret@db/hall?colour=red", "colour"),
            ("host=db password='s3cret", "unterminated"),
        ] {
            let url = DatabaseUrl::new(url).unwrap();
            assert!(url.settings.is_none());
            let Err(Error::Unavailable(message)) = open(&url) else { panic!("{url} is not refused") };
            assert!(message.contains(cause) && !format!("{url} {message}").contains("cret"), "{url} {message}");
        }
    }

    #[test]
    fn the_chosen_tls_mode_replaces_the_urls() {
        let url = DatabaseUrl::new("postgres://db/hall?sslmode=prefer").unwrap();
        assert_eq!(settings::parse(&url.for_libpq(&[("sslmode", "verify-full")])).unwrap()["sslmode"], b"verify-full");
    }

    #[test]
    fn timeouts_are_added_and_every_setting_of_the_url_is_kept() {
        for (url, keyword, value) in [
            ("postgres://db/hall", "connect_timeout", &b"3"[..]),
            ("postgres://db/hall?connect_timeout=9", "connect_timeout", b"9"),
            ("host=db connect_timeout = 9", "connect_timeout", b"9"),
            ("postgres://db/connect_timeout", "connect_timeout", b"3"),
            ("postgres://gm:a?b%26%E9@db/hall", "password", b"a?b&\xe9"),
            (r"password='a \' b' dbname=hall", "password", b"a ' b"),
            ("postgres://[::1]:1,db:2/hall", "host", b"::1,db"),
            ("postgres://db/hall?hostaddr=", "hostaddr", b""),
        ] {
            let sent = settings::parse(&DatabaseUrl::new(url).unwrap().for_libpq(&[])).unwrap();
            assert_eq!(sent[keyword], value, "{url}");
            assert!(settings::parse(url).unwrap().iter().all(|(keyword, value)| sent[keyword] == *value), "{url}");
        }
    }
}
