//! Whether a connection needs TLS. Left to itself, libpq checks no certificate, and falls back to plain text.

use std::net::IpAddr;

use super::settings::Settings;

const NO_TLS: &str = "its host is not this machine, and this build has no TLS, so passwords and data would cross the \
    network in plain text; build with `--features tls`, or add sslmode=disable to the URL if the network is private";
const HIDDEN_BY_SERVICE: &str = "a service file may name a host that is not this machine; add sslmode=verify-full to \
    the URL (it needs a build with `--features tls`), or sslmode=disable if the network is private";

/// Settings that replace the URL's.
pub type Overrides = &'static [(&'static str, &'static str)];

const VERIFY: Overrides = &[("sslmode", "verify-full")];
const VERIFY_BY_SYSTEM_ROOTS: Overrides = &[("sslmode", "verify-full"), ("sslrootcert", "system")];

/// The error says why not to connect at all.
pub fn decide(
    url: &Settings,
    environment: impl Fn(&str) -> Option<String>,
    has_tls: bool,
) -> Result<Overrides, &'static str> {
    let in_url = |keyword: &str| url.get(keyword).map(|value| String::from_utf8_lossy(value).into_owned());
    // A service file comes between the URL and the environment, and only libpq reads it.
    let has_service = in_url("service").or_else(|| environment("PGSERVICE")).is_some();
    let setting =
        |keyword: &str, variable: &str| in_url(keyword).or_else(|| environment(variable).filter(|_| !has_service));
    let hosts = setting("host", "PGHOST");
    let addresses = in_url("hostaddr").or_else(|| environment("PGHOSTADDR"));
    let is_hidden = has_service && hosts.is_none() && addresses.is_none();
    if !is_hidden && are_all_local(&hosts.unwrap_or_default(), &addresses.unwrap_or_default()) {
        return Ok(&[]);
    }
    let has_roots = has_service || setting("sslrootcert", "PGSSLROOTCERT").is_some();
    match setting("sslmode", "PGSSLMODE").as_deref() {
        Some("disable") => Ok(&[]),
        None if has_service => Err(HIDDEN_BY_SERVICE),
        _ if !has_tls => Err(NO_TLS),
        None | Some("allow" | "prefer") if has_roots => Ok(VERIFY),
        None | Some("allow" | "prefer") => Ok(VERIFY_BY_SYSTEM_ROOTS),
        Some(_) => Ok(&[]),
    }
}

/// Both are lists. Where a host has an address, that is where libpq connects.
fn are_all_local(hosts: &str, addresses: &str) -> bool {
    let hosts: Vec<&str> = hosts.split(',').collect();
    let addresses: Vec<&str> = addresses.split(',').collect();
    (0..hosts.len().max(addresses.len())).all(|place| {
        let address = addresses.get(place).filter(|address| !address.is_empty());
        address.or(hosts.get(place)).is_none_or(|host| is_local(host))
    })
}

/// No host at all means the default socket.
fn is_local(host: &str) -> bool {
    host.is_empty()
        || host.starts_with(['/', '@'])
        || host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::db::connection::settings::parse;

    type Decision = Result<Overrides, &'static str>;

    /// With TLS, and without.
    const AS_WRITTEN: [Decision; 2] = [Ok(&[]), Ok(&[])];
    const UPGRADED: [Decision; 2] = [Ok(VERIFY_BY_SYSTEM_ROOTS), Err(NO_TLS)];
    const UPGRADED_WITH_OWN_ROOTS: [Decision; 2] = [Ok(VERIFY), Err(NO_TLS)];
    const ENCRYPTED: [Decision; 2] = [Ok(&[]), Err(NO_TLS)];
    const HIDDEN: [Decision; 2] = [Err(HIDDEN_BY_SERVICE), Err(HIDDEN_BY_SERVICE)];

    fn decisions(url: &str, variable: (&str, &str)) -> [Decision; 2] {
        let environment = |name: &str| (name == variable.0).then(|| variable.1.to_owned());
        [true, false].map(|has_tls| decide(&parse(url).unwrap(), environment, has_tls))
    }

    #[test]
    fn a_remote_host_gets_verified_tls_or_a_refusal() {
        for (url, expected) in [
            ("postgres:///hall", AS_WRITTEN),
            ("postgres://LocalHost/hall", AS_WRITTEN),
            ("postgres://127.8.0.1:1,[::1]:2,[::ffff:127.0.0.1]/hall", AS_WRITTEN),
            ("postgres://%2Frun%2Fpostgresql/hall", AS_WRITTEN),
            ("host=@abstract dbname=hall", AS_WRITTEN),
            ("host=db.example hostaddr=127.0.0.1", AS_WRITTEN),
            ("postgres://db.example/hall?sslmode=disable", AS_WRITTEN),
            ("host=db.example sslmode=disable", AS_WRITTEN),
            ("postgres://db.example/hall", UPGRADED),
            ("host=db.example", UPGRADED),
            ("postgres://128.0.0.1/hall", UPGRADED),
            ("postgres://10.0.0.5/hall?sslmode=prefer", UPGRADED),
            ("postgres://[2001:db8::1]/hall?sslmode=allow", UPGRADED),
            ("postgres://localhost.example/hall", UPGRADED),
            ("postgres://127.0.0.1.example/hall", UPGRADED),
            ("postgres://localhost,db.example/hall", UPGRADED),
            ("postgres://localhost/hall?host=db.example", UPGRADED),
            ("postgres://localhost/hall?hostaddr=192.0.2.1", UPGRADED),
            ("hostaddr=127.0.0.1,192.0.2.1", UPGRADED),
            ("host=localhost,db.example hostaddr=127.0.0.1,", UPGRADED),
            ("postgres://db.example/hall?sslmode=require", ENCRYPTED),
            ("postgres://db.example/hall?sslmode=verify-full", ENCRYPTED),
            ("postgres://db.example/hall?sslrootcert=system", UPGRADED_WITH_OWN_ROOTS),
            ("postgres://db.example/hall?sslrootcert=/ca.pem", UPGRADED_WITH_OWN_ROOTS),
            ("service=hall sslmode=prefer", UPGRADED_WITH_OWN_ROOTS),
            ("service=hall", HIDDEN),
            ("service=hall sslmode=verify-full", ENCRYPTED),
            ("service=hall sslmode=disable", AS_WRITTEN),
        ] {
            assert_eq!(decisions(url, ("", "")), expected, "{url}");
        }
    }

    #[test]
    fn the_environment_fills_in_what_the_url_leaves_out() {
        for (url, variable, expected) in [
            ("postgres:///hall", ("PGHOST", "db.example"), UPGRADED),
            ("postgres://localhost/hall", ("PGHOST", "db.example"), AS_WRITTEN),
            ("postgres://localhost/hall", ("PGHOSTADDR", "192.0.2.1"), UPGRADED),
            ("postgres://localhost/hall?hostaddr=", ("PGHOSTADDR", "192.0.2.1"), AS_WRITTEN),
            ("postgres://db.example/hall", ("PGSSLMODE", "disable"), AS_WRITTEN),
            ("postgres://db.example/hall", ("PGSSLMODE", "verify-full"), ENCRYPTED),
            ("postgres://db.example/hall?sslmode=prefer", ("PGSSLMODE", "disable"), UPGRADED),
            ("postgres://db.example/hall", ("PGSSLROOTCERT", "/ca.pem"), UPGRADED_WITH_OWN_ROOTS),
            ("postgres:///hall", ("PGSERVICE", "hall"), HIDDEN),
            ("postgres://%2Fsrv/hall", ("PGSERVICE", "hall"), AS_WRITTEN),
        ] {
            assert_eq!(decisions(url, variable), expected, "{url} {variable:?}");
        }
    }
}
