//! Gets and renews the HTTPS certificate by ACME. It lives in the database, so one server orders and all of them use it.

pub mod certificate;
mod failure;
mod order;
pub mod renewal;

use std::path::PathBuf;

use crate::service::certificate::CertificateKey;

#[derive(Clone)]
pub struct Settings {
    pub key: CertificateKey,
    /// What the directory's own certificate is checked against, in place of the system's roots.
    pub root: Option<PathBuf>,
}
