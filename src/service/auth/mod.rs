//! Signing in, credentials, and what each caller may do.

pub mod access;
pub mod api_key;
pub mod api_key_cache;
pub mod cache;
pub mod carried_over;
pub mod password;
pub mod secret;
pub mod sign_in;
pub mod throttle;
pub mod token;
