//! Hunters, their parties, and how they come to join either.

pub mod hunter;
pub mod invitation;
pub mod offer;
pub mod party;
