//! Credentials, and the limits on guessing them.

pub mod api_key;
pub mod cache_updates;
pub mod officer_credentials;
pub mod setup_code;
pub mod sign_in;
pub mod throttle;
