//! Hunters, parties, invitations and offers.

pub mod hunter;
pub mod invitation;
pub mod offer;
pub mod party;
