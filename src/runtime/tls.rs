//! The cryptography of every TLS connection that a server makes or accepts.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use ureq::tls::{RootCerts, TlsConfig};

#[allow(deprecated, reason = "ring builds with a C compiler alone; it lacks only post-quantum key exchange")]
pub fn cryptography() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// For an HTTP client that trusts what browsers do.
pub fn client() -> TlsConfig {
    client_trusting(RootCerts::WebPki)
}

pub fn client_trusting(roots: RootCerts) -> TlsConfig {
    TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(cryptography())).root_certs(roots).build()
}

/// Whether TLS failed, and not the network under it.
pub fn is_cause_of(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::Io(error) => error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()),
        other => matches!(other, ureq::Error::Tls(_) | ureq::Error::Rustls(_)),
    }
}
