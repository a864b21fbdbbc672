//! Hunters, characters, parties and invitations.

mod characters;
pub mod erasing;
mod external_ids;
mod hunters;
mod invitations;
mod names;
mod other_external_ids;
mod own_characters;
mod parties;
mod party_offers;
mod personal_links;
mod ranks;
mod retiring;
mod suspending;
