//! Money: always a whole number of coppers.

use std::fmt;

use serde::Serialize;

use super::value::{Bounded, MAX_SAFE_INTEGER};

pub const SILVER: i64 = 100;
pub const GOLD: i64 = 100 * SILVER;
pub const MAX_AMOUNT: i64 = 1_000_000_000_000;
pub const MAX_BALANCE: i64 = MAX_SAFE_INTEGER;

/// An amount as a client may name it.
pub type Amount = Bounded<0, MAX_AMOUNT>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize)]
pub struct Coppers(pub i64);

impl From<Amount> for Coppers {
    fn from(amount: Amount) -> Self {
        Self(amount.get())
    }
}

impl fmt::Display for Coppers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0 {
            return f.write_str("0 copper");
        }
        let mut separator = if self.0 < 0 { "-" } else { "" };
        let coins = [(self.0 / GOLD, "gold"), (self.0 % GOLD / SILVER, "silver"), (self.0 % SILVER, "copper")];
        for (count, coin) in coins.into_iter().filter(|(count, _)| *count != 0) {
            write!(f, "{separator}{} {coin}", count.abs())?;
            separator = " ";
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_reads_as_coins_with_zero_parts_left_out() {
        for (coppers, text) in [
            (0, "0 copper"),
            (99, "99 copper"),
            (100, "1 silver"),
            (9_999, "99 silver 99 copper"),
            (10_000, "1 gold"),
            (10_005, "1 gold 5 copper"),
            (25_005, "2 gold 50 silver 5 copper"),
            (-25_005, "-2 gold 50 silver 5 copper"),
            (i64::MIN, "-922337203685477 gold 58 silver 8 copper"),
        ] {
            assert_eq!(Coppers(coppers).to_string(), text);
        }
    }
}
