//! Random secrets that are shown once and stored as hashes: refresh tokens, API keys, and the codes of links.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

pub const API_KEY_PREFIX: &str = "ghk_";
pub(in crate::service) const CALENDAR_PREFIX: &str = "ghc_";
pub(in crate::service) const DISCORD_PREFIX: &str = "ghd_";
pub(in crate::service) const INVITATION_PREFIX: &str = "ghi_";
pub(in crate::service) const REFRESH_TOKEN_PREFIX: &str = "ghr_";
pub(in crate::service) const SETUP_PREFIX: &str = "ghs_";

pub(in crate::service) fn generate(prefix: &str) -> String {
    format!("{prefix}{}", URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>()))
}

/// A fast hash is enough for 256 random bits.
pub fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}
