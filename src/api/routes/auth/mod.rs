//! Signing in, and API keys.

pub mod api_key;
pub mod sign_in;
