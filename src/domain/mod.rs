//! The game's rules. Nothing here uses a database, HTTP, a clock or randomness: times and rolls are arguments.

pub mod auth;
pub mod change_set;
pub mod discord;
pub mod economy;
pub mod error;
pub mod event;
pub mod guild;
pub mod hero;
pub mod notification;
pub mod people;
pub mod quest;
pub mod types;
pub mod webhook;

/// Seeded, so that a failure can be repeated.
#[cfg(test)]
pub fn property_config() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
