//! Seeded choices.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// An id that nothing has.
const UNKNOWN: i64 = 999_999_999;

/// A named generator, so that a seed means the same game on every platform.
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    pub fn between(&mut self, least: i64, most: i64) -> i64 {
        self.0.random_range(least..=most)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of these ids, or now and then an unknown one.
    pub fn id_among<'a>(&mut self, ids: impl IntoIterator<Item = &'a i64>) -> i64 {
        let ids: Vec<i64> = ids.into_iter().copied().collect();
        if ids.is_empty() || self.one_in(30) { UNKNOWN } else { self.pick(&ids) }
    }
}
