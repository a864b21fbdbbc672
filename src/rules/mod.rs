//! The game itself. Nothing here touches a database, HTTP, a clock or dice: times and rolls are arguments.

pub mod bundle;
pub mod calendar;
pub mod dealing;
pub mod event;
pub mod extras;
pub mod fold;
pub mod gear;
pub mod guild;
pub mod hero;
pub mod history;
pub mod hunter;
pub mod ids;
pub mod invitation;
pub mod item;
pub mod ledger;
pub mod money;
pub mod objective;
pub mod offer;
pub mod outcome;
pub mod party;
pub mod permission;
pub mod progress;
pub mod quest;
pub mod quota;
pub mod refusal;
pub mod reward;
pub mod rulebook;
pub mod scene;
pub mod shop;
pub mod sign_up;
pub mod standing;
pub mod suggestion;
pub mod taking;
pub mod task;
pub mod text;
pub mod time_zone;
pub mod value;
pub mod webhook;

/// Seeded, so that a failure can be repeated.
#[cfg(test)]
pub fn property_config() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
