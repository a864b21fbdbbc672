//! Where a server listens, and where people reach it.

use std::{
    io::{self, ErrorKind},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
    path::PathBuf,
};

use anyhow::{Context, anyhow};
use instant_acme::LetsEncrypt;
use nix::sys::socket::{Backlog, listen};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use url::{Host, Url};

use crate::{acme, api::https::Https, service::certificate::CertificateKey};

const DEFAULT_BIND: &str = "127.0.0.1:8080";
const HTTPS_PORT: u16 = 443;
const HTTP_PORT: u16 = 80;

#[derive(clap::Args)]
pub struct AddressArgs {
    /// The address for plain HTTP; port 0 takes a free one [default: 127.0.0.1:8080, and none with --domain]
    #[arg(long, env = "GUILDHALL_BIND", value_name = "HOST:PORT")]
    bind: Option<String>,

    /// The address at which people reach this server, such as https://guild.example, for links in invitations and Discord
    #[arg(long, env = "GUILDHALL_PUBLIC_URL", value_parser = base_url, value_name = "URL")]
    public_url: Option<String>,

    /// Serve HTTPS for this name, with a certificate from Let's Encrypt, whose terms you thereby accept
    #[arg(long, env = "GUILDHALL_DOMAIN", value_parser = domain, value_name = "NAME", help_heading = "HTTPS")]
    domain: Option<String>,

    /// The ACME directory of another authority
    #[arg(long, env = "GUILDHALL_ACME_DIRECTORY", value_parser = directory, requires = "domain", value_name = "URL", help_heading = "HTTPS")]
    acme_directory: Option<String>,

    /// Trust this root certificate, in PEM, when calling the directory [default: the system's]
    #[arg(long, env = "GUILDHALL_ACME_ROOT", value_parser = root, requires = "domain", value_name = "FILE", help_heading = "HTTPS")]
    acme_root: Option<PathBuf>,

    /// The address for HTTPS [default: port 443 of every address]
    #[arg(long, env = "GUILDHALL_HTTPS_BIND", requires = "domain", value_name = "HOST:PORT", help_heading = "HTTPS")]
    https_bind: Option<String>,

    /// The address for the authority's checks, and for redirects to HTTPS [default: port 80 of every address]
    #[arg(long, env = "GUILDHALL_HTTP_BIND", requires = "domain", value_name = "HOST:PORT", help_heading = "HTTPS")]
    http_bind: Option<String>,
}

pub struct Listeners {
    pub plain: Option<TcpListener>,
    pub https: Option<Https>,
}

impl Listeners {
    pub fn plain_address(&self) -> io::Result<Option<SocketAddr>> {
        self.plain.as_ref().map(TcpListener::local_addr).transpose()
    }
}

impl AddressArgs {
    pub fn acme(&self) -> Option<acme::Settings> {
        let directory = self.acme_directory.as_deref().unwrap_or(LetsEncrypt::Production.url()).to_owned();
        let key = CertificateKey { domain: self.domain.clone()?, directory };
        Some(acme::Settings { key, root: self.acme_root.clone() })
    }

    /// Where the app is served without TLS.
    pub fn plain_bind(&self) -> Option<&str> {
        self.bind.as_deref().or(self.domain.is_none().then_some(DEFAULT_BIND))
    }

    /// `https_port` is the one that was taken, if that is known.
    pub fn public_url(&self, https_port: Option<u16>) -> Option<String> {
        let of_domain = |domain| match https_port.or(port_of(self.https_bind.as_deref())) {
            None | Some(HTTPS_PORT) => format!("https://{domain}"),
            Some(port) => format!("https://{domain}:{port}"),
        };
        self.public_url.clone().or_else(|| self.domain.as_ref().map(of_domain))
    }

    pub fn http_port(&self) -> u16 {
        port_of(self.http_bind.as_deref()).unwrap_or(HTTP_PORT)
    }

    pub fn listen(&self) -> anyhow::Result<Listeners> {
        let is_plain_url = self.public_url.as_ref().is_some_and(|url| !url.starts_with("https://"));
        anyhow::ensure!(self.domain.is_none() || !is_plain_url, "with --domain, --public-url must start with https://");
        let plain =
            self.plain_bind().map(|address| ready(TcpListener::bind(address), address, "--bind")).transpose()?;
        let Some(acme) = self.acme() else { return Ok(Listeners { plain, https: None }) };
        let tls_listener = bind_or_default(self.https_bind.as_deref(), HTTPS_PORT, "--https-bind")?;
        let plain_listener = bind_or_default(self.http_bind.as_deref(), HTTP_PORT, "--http-bind")?;
        Ok(Listeners { plain, https: Some(Https { acme, tls_listener, plain_listener }) })
    }
}

fn port_of(address: Option<&str>) -> Option<u16> {
    address?.rsplit_once(':')?.1.parse().ok()
}

fn bind_or_default(address: Option<&str>, port: u16, flag: &str) -> anyhow::Result<TcpListener> {
    if let Some(address) = address {
        return ready(TcpListener::bind(address), address, flag);
    }
    // The first takes IPv4 too. The second is for a machine without IPv6.
    let every_address: [SocketAddr; 2] = [(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()];
    ready(TcpListener::bind(every_address.as_slice()), &format!("port {port}"), flag)
}

fn ready(bound: io::Result<TcpListener>, address: &str, flag: &str) -> anyhow::Result<TcpListener> {
    let listener = bound.map_err(|error| {
        let first = match error.kind() {
            ErrorKind::PermissionDenied => {
                "a port below 1024 needs the capability CAP_NET_BIND_SERVICE, which the package's service has; grant it, or "
            }
            ErrorKind::AddrInUse => "stop the program that has it, or ",
            _ => "",
        };
        anyhow!("cannot listen on {address}: {error}; {first}choose another HOST:PORT with {flag}")
    })?;
    listen(&listener, Backlog::MAXCONN).with_context(|| format!("cannot listen on {address}"))?;
    Ok(listener)
}

pub(super) fn base_url(text: &str) -> Result<String, &'static str> {
    let url = text.trim().trim_end_matches('/');
    let is_plain =
        |uri: ureq::http::Uri| matches!(uri.scheme_str(), Some("http" | "https")) && !url.contains(['@', '?', '#']);
    url.parse().is_ok_and(is_plain).then(|| url.to_owned()).ok_or("expected an address such as https://guild.example")
}

/// In lower case, and in ASCII by IDNA.
fn domain(text: &str) -> Result<String, &'static str> {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    match Host::parse(text.trim().trim_end_matches('.')) {
        Ok(Host::Domain(name)) if name.split('.').all(is_label) => Ok(name),
        _ => Err("expected one name such as guild.example: no https://, port, wildcard or IP address"),
    }
}

fn directory(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "https").map(String::from);
    url.filter(|url| url.parse::<ureq::http::Uri>().is_ok()).ok_or("expected an address that starts with https://")
}

fn root(text: &str) -> Result<PathBuf, String> {
    CertificateDer::from_pem_file(text).map_err(|error| format!("cannot read a PEM certificate from it: {error}"))?;
    Ok(text.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_is_one_host_name() {
        for (typed, name) in [(" Guild.Example. ", "guild.example"), ("gilde.öl.example", "gilde.xn--l-0ga.example")] {
            assert_eq!(domain(typed).as_deref(), Ok(name));
        }
        for typed in ["", "https://a.example", "a.example:443", "*.example", "a..example", "a.example,b", "192.0.2.1"] {
            assert!(domain(typed).is_err(), "{typed}");
        }
    }
}
