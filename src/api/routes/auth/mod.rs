//! Signing in, API keys, and the caller's own rights.

pub mod api_key;
pub mod me;
pub mod setup;
pub mod sign_in;
