//! What `--domain` adds to a server: TLS connections with HTTP/2, and a plain port that leads to them.

pub mod connection;
pub mod redirect;

use std::net::TcpListener;

use crate::acme;

pub struct Https {
    pub acme: acme::Settings,
    pub tls_listener: TcpListener,
    /// For challenges and redirects.
    pub plain_listener: TcpListener,
}
