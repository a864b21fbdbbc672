//! Opening one connection, and saying why that failed without giving away its password.

use std::fmt;

use diesel::{Connection, connection::SimpleConnection};

use super::{Db, Error, Result, statement::one};

/// libpq's settings for giving up on a database that has gone quiet. The URL's own values win.
const TIMEOUTS: [&str; 5] = [
    "connect_timeout=3",
    "keepalives_idle=10",
    "keepalives_interval=2",
    "keepalives_count=3",
    "tcp_user_timeout=15000",
];

/// A libpq connection string. It displays without its password.
#[derive(Clone)]
pub struct DatabaseUrl(String);

impl DatabaseUrl {
    pub fn new(url: &str) -> std::result::Result<Self, String> {
        let url = Self(url.trim().to_owned());
        if !url.is_uri() && (url.0.contains("://") || !url.0.contains('=')) {
            return Err("the database URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE".into());
        }
        if url.password_before_host().is_some_and(|password| password.contains(['@', '/'])) {
            return Err("the password in the database URL must be percent-encoded: %40 for @ and %2F for /".into());
        }
        if !cfg!(feature = "tls")
            && url.values_of("sslmode").any(|mode| mode == "require" || mode.starts_with("verify"))
        {
            return Err(format!("{url} asks for TLS, which this build lacks; build with `--features tls`"));
        }
        Ok(url)
    }

    fn is_uri(&self) -> bool {
        self.0.starts_with("postgres://") || self.0.starts_with("postgresql://")
    }

    fn password_before_host(&self) -> Option<&str> {
        let (_, rest) = self.0.split_once("://")?;
        // An @ after `?name=` belongs to that setting's value.
        let settings =
            rest.rfind('?').filter(|&at| rest.split_at(at).0.contains('/') && rest.split_at(at).1.contains('='));
        let (user_info, _) = settings.map_or(rest, |at| rest.split_at(at).0).rsplit_once('@')?;
        user_info.split_once(':').map(|(_, password)| password)
    }

    fn values_of(&self, setting: &'static str) -> impl Iterator<Item = &str> {
        let separators: &[char] = if self.is_uri() { &['?', '&'] } else { &[' '] };
        self.0.split(separators).filter_map(move |pair| pair.strip_prefix(setting)?.strip_prefix('='))
    }

    /// libpq quotes the parts of a URL that it cannot parse.
    fn without_password(&self, message: &str) -> String {
        let passwords = self.password_before_host().into_iter().chain(self.values_of("password"));
        let hide = |message: String, password| message.replace(&format!("\"{password}\""), "\"***\"");
        let message = message.replace(&self.with_timeouts(), &self.to_string());
        passwords.fold(message, hide).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn with_timeouts(&self) -> String {
        if !self.is_uri() {
            return format!("{} {}", TIMEOUTS.join(" "), self.0);
        }
        let host_on = self.0.rsplit_once('@').map_or(self.0.as_str(), |(_, rest)| rest);
        let opened = host_on.contains('?') || (self.0.contains('?') && self.password_before_host().is_none());
        let unset =
            TIMEOUTS.into_iter().filter(|pair| pair.split_once('=').is_some_and(|(key, _)| !self.0.contains(key)));
        let additions = unset.collect::<Vec<_>>().join("&");
        format!("{}{}{additions}", self.0.trim_end_matches('&'), if opened { '&' } else { '?' })
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_uri() {
            let shown = ["host", "port", "dbname"].map(|key| self.values_of(key).next().map(|v| format!("{key}={v}")));
            return f.write_str(&shown.into_iter().flatten().collect::<Vec<_>>().join(" "));
        }
        let url =
            self.password_before_host().map_or(self.0.clone(), |word| self.0.replacen(&format!(":{word}@"), "@", 1));
        let address = url.split_once('?').map_or(url.as_str(), |(address, _)| address);
        // A socket's folder says more than the URL that encodes it.
        match address.split_once("@%2F").and_then(|(_, rest)| rest.rsplit_once(':')) {
            Some((folder, _)) => write!(f, "in /{}", percent_encoding::percent_decode_str(folder).decode_utf8_lossy()),
            None => f.write_str(address),
        }
    }
}

pub fn open(url: &DatabaseUrl) -> Result<Db> {
    let away = |error: diesel::ConnectionError| Error::Away(url.without_password(&error.to_string()));
    let mut db = Db::establish(&url.with_timeouts()).map_err(away)?;
    db.batch_execute("SET client_min_messages = error; SET default_transaction_isolation = 'read committed'")?;
    Ok(db)
}

/// What is wrong with this database as a home for Guildhall, if anything.
pub fn unsuitability(db: &mut Db) -> Result<Option<String>> {
    let sql = "SELECT current_setting('server_version_num')::bigint / 10000, current_setting('server_encoding')";
    let (major, encoding): (i64, String) = one(db, sql, &[])?;
    Ok(if major < 15 {
        Some(format!("it runs PostgreSQL {major}, and Guildhall needs 15 or later"))
    } else {
        (encoding != "UTF8").then(|| format!("its encoding is {encoding}; create it with ENCODING 'UTF8'"))
    })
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
}
