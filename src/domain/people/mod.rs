//! Hunters, parties, invitations and offers.

pub mod character;
pub mod erasure;
pub mod hunter;
pub mod invitation;
pub mod offer;
pub mod party;
