//! Signing in, API keys and permissions.

mod access;
mod acting;
mod api_keys;
mod former_officers;
mod login_throttle;
mod officer_accounts;
mod own_affairs;
mod permissions;
mod privilege_escalation;
mod refresh;
mod revocation;
mod sign_in;
