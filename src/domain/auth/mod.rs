//! Who may do what.

pub mod permission;
pub mod quota;
