//! Argon2id. Each call takes about 40 ms and 19 MiB, so callers bound how many run at once, outside any transaction.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc},
};

use crate::{
    domain::types::text::Password,
    service::{Error, Result},
};

#[derive(Clone)]
pub struct PasswordHash(pub(in crate::service) String);

impl PasswordHash {
    pub fn new(password: &Password) -> Result<Self> {
        Ok(Self(Argon2::default().hash_password(password.as_bytes()).map_err(Error::internal)?.to_string()))
    }
}

/// Takes as long without a stored hash as with one, so that timing does not reveal whether an account exists.
pub(in crate::service) fn verify(password: &Password, stored: Option<&str>) -> bool {
    match stored.and_then(|hash| phc::PasswordHash::new(hash).ok()) {
        Some(hash) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
        None => {
            std::hint::black_box(PasswordHash::new(password).is_ok());
            false
        }
    }
}

/// Runs the digest of a request that contains a password through Argon2, so that it is as slow to crack as a password
/// hash.
pub fn stretch(digest: &[u8], salt: &[u8; 32]) -> Result<Vec<u8>> {
    let mut stretched = vec![0; 32];
    Argon2::default().hash_password_into(digest, salt, &mut stretched).map_err(Error::internal)?;
    Ok(stretched)
}
