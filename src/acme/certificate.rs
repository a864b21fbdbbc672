//! Reading a certificate, and handing the current one to TLS.

use std::{fmt, sync::Arc};

use anyhow::Context;
use chrono::{DateTime, Utc};
use parking_lot::RwLock;
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};

use crate::runtime::tls::cryptography;

#[derive(Clone, Copy)]
pub struct Validity {
    pub from: DateTime<Utc>,
    pub until: DateTime<Utc>,
}

impl Validity {
    /// Of the first certificate of a chain in PEM.
    pub fn of(chain: &str) -> anyhow::Result<Self> {
        let leaf = CertificateDer::from_pem_slice(chain.as_bytes())?;
        let (_, parsed) = x509_parser::parse_x509_certificate(&leaf)?;
        let time = |time: x509_parser::time::ASN1Time| {
            DateTime::from_timestamp(time.timestamp(), 0).context("a date is out of range")
        };
        Ok(Self { from: time(parsed.validity().not_before)?, until: time(parsed.validity().not_after)? })
    }

    /// When a third of its life is left. Not at once, though, or a clock that is far ahead would order without end.
    pub(super) fn renew_at(self, now: DateTime<Utc>) -> DateTime<Utc> {
        let third = (self.until - self.from) / 3;
        (self.until - third).max(now + third)
    }
}

/// What new connections get. Those that are open are not touched by a change.
#[derive(Default)]
pub struct CurrentCertificate(RwLock<Option<Arc<CertifiedKey>>>);

impl CurrentCertificate {
    pub fn exists(&self) -> bool {
        self.0.read().is_some()
    }

    pub(super) fn replace(&self, chain: &str, private_key: &str) -> anyhow::Result<Validity> {
        let validity = Validity::of(chain)?;
        let chain = CertificateDer::pem_slice_iter(chain.as_bytes()).collect::<Result<_, _>>()?;
        // The parser's own error may quote the key.
        let key = PrivateKeyDer::from_pem_slice(private_key.as_bytes()).ok().context("its key is not in PEM")?;
        *self.0.write() = Some(Arc::new(CertifiedKey::from_der(chain, key, &cryptography())?));
        Ok(validity)
    }

    pub fn tls_config(self: Arc<Self>) -> anyhow::Result<ServerConfig> {
        let versions = ServerConfig::builder_with_provider(cryptography().into()).with_safe_default_protocol_versions();
        Ok(versions?.with_no_client_auth().with_cert_resolver(self))
    }
}

impl ResolvesServerCert for CurrentCertificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.read().clone()
    }
}

impl fmt::Debug for CurrentCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CurrentCertificate").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    #[test]
    fn renewal_comes_after_two_thirds_of_the_life_and_never_at_once() {
        let day = |number| DateTime::UNIX_EPOCH + TimeDelta::days(number);
        for (life, now, due) in [(90, 0, 60), (6, 0, 4), (90, 30, 60), (90, 31, 61), (90, 400, 430), (90, -400, 60)] {
            assert_eq!(Validity { from: day(0), until: day(life) }.renew_at(day(now)), day(due), "{life} at {now}");
        }
    }
}
