//! Hunters, members, characters, parties, invitations and offers.

pub mod character;
pub mod deletion;
pub mod hunter;
pub mod invitation;
pub mod member;
pub mod offer;
pub mod party;
