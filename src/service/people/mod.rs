//! Hunters, parties, invitations and offers.

pub mod approval;
pub mod authorization;
pub mod character;
pub mod erasure;
pub mod hunter;
pub mod invitation;
pub mod offer;
pub mod party;
pub mod revocation;
pub mod status;
pub mod suspension;
pub mod void_offers;
