//! Money: always a whole number of a guild's smallest coin, which the code calls a copper.

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

pub use crate::domain::types::value::{Amount, MAX_AMOUNT};
use crate::domain::{guild::rulebook::Rulebook, types::value::MAX_SAFE_INTEGER};

pub const MAX_BALANCE: i64 = MAX_SAFE_INTEGER;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize)]
pub struct Coppers(pub i64);

impl From<Amount> for Coppers {
    fn from(amount: Amount) -> Self {
        Self(amount.get())
    }
}

/// Normalizes a coin's name for comparison with user input.
pub fn spelling(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).map(|c| if c == '−' { '-' } else { c }).collect()
}

impl Rulebook {
    /// Formats an amount in the coins that are shown, leaving out zero parts.
    pub fn money(&self, amount: Coppers) -> String {
        let mut text = String::new();
        let mut left = amount.0.unsigned_abs();
        for coin in self.currency.iter().filter(|coin| coin.shown) {
            let count = left / coin.coppers.unsigned_abs();
            left %= coin.coppers.unsigned_abs();
            if count > 0 || (amount.0 == 0 && coin.coppers == 1) {
                let before = if !text.is_empty() {
                    " "
                } else if amount.0 < 0 {
                    "-"
                } else {
                    ""
                };
                text.extend([before, &count.to_string(), " ", if count == 1 { &coin.name } else { &coin.plural }]);
            }
        }
        text
    }

    /// An example amount, for error messages.
    pub fn example_amount(&self) -> String {
        let greatest = self.currency.iter().find(|coin| coin.shown).map_or(1, |coin| coin.coppers);
        self.money(Coppers(greatest * 5 / 2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::guild::rulebook::Preset::*;

    #[test]
    fn money_reads_as_coins_with_zero_parts_left_out() {
        for (preset, coppers, text) in [
            (Classic, 0, "0 copper"),
            (Classic, 99, "99 copper"),
            (Classic, 100, "1 silver"),
            (Classic, 9_999, "99 silver 99 copper"),
            (Classic, 10_000, "1 gold"),
            (Classic, 10_005, "1 gold 5 copper"),
            (Classic, 25_005, "2 gold 50 silver 5 copper"),
            (Classic, -25_005, "-2 gold 50 silver 5 copper"),
            (Classic, i64::MIN, "-922337203685477 gold 58 silver 8 copper"),
            (Tabletop, 18_397, "183 gp 9 sp 7 cp"),
            (Community, 0, "0 coins"),
            (Community, 1, "1 coin"),
            (Community, -25, "-25 coins"),
        ] {
            assert_eq!(preset.rulebook().money(Coppers(coppers)), text);
        }
    }
}
