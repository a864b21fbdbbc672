//! Amounts such as `2 gold 50 silver`, `2g 50s` and `1.5 gp`.

use super::number::{Commas, Unreadable, plain, scaled};
use crate::domain::{economy::money::spelling, guild::rulebook::Rulebook};

/// Each way to write a coin, with the coppers in one. A name may take an s, unless that spells another coin.
pub fn spellings(rulebook: &Rulebook) -> impl Iterator<Item = (String, i64)> {
    let given = rulebook.currency.iter().flat_map(|coin| {
        [&coin.name, &coin.plural].into_iter().chain(&coin.symbols).map(|name| (spelling(name), coin.coppers))
    });
    given.chain(rulebook.currency.iter().map(|coin| (spelling(&coin.name) + "s", coin.coppers)))
}

/// A guild's coins, ready to be read: of two spellings that start alike, the longer comes first.
#[derive(Debug)]
pub struct Coins(Vec<(String, i64)>);

impl Coins {
    pub fn of(rulebook: &Rulebook) -> Self {
        let mut all: Vec<_> = spellings(rulebook).collect();
        all.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        Self(all)
    }

    pub fn has(&self, spelling: &str) -> bool {
        self.0.iter().any(|(name, _)| name == spelling)
    }

    /// The coin that the text starts with, and the rest.
    fn split_off<'t>(&self, text: &'t str) -> Option<(i64, &'t str)> {
        let whole_word = |rest: &&str| !rest.starts_with(char::is_alphabetic);
        self.0.iter().find_map(|(name, coppers)| Some((*coppers, text.strip_prefix(name.as_str()).filter(whole_word)?)))
    }
}

/// What is wrong with an amount, and how to write one in this guild.
pub fn advice(cause: Unreadable, rulebook: &Rulebook) -> String {
    let example = rulebook.example_amount();
    match cause {
        Unreadable::NoUnit => format!("{cause}: write it like {example}, or use the column that ends in _coppers"),
        Unreadable::NotMoney => format!("{cause}: write it like {example}, each unit once"),
        Unreadable::FractionOfCopper => {
            format!("{cause} of {}", rulebook.currency.last().map_or("", |coin| &coin.plural))
        }
        _ => cause.to_string(),
    }
}

/// The coppers in a cell. A bare number counts in `column_coin`, the coin that its header names, if there is one.
pub fn coppers(text: &str, column_coin: Option<i64>, commas: Commas, coins: &Coins) -> Result<i64, Unreadable> {
    let text = plain(text);
    match (in_coins(&text, column_coin.unwrap_or(1), commas), column_coin) {
        (Err(Unreadable::NotANumber), _) => sum_of_parts(&text, commas, coins),
        (read, Some(_)) => read,
        // Zero needs no unit.
        (Ok(0), None) => Ok(0),
        (_, None) => Err(Unreadable::NoUnit),
    }
}

fn in_coins(number: &str, coin: i64, commas: Commas) -> Result<i64, Unreadable> {
    scaled(number, coin, commas).map_err(|cause| match cause {
        Unreadable::Fraction => Unreadable::FractionOfCopper,
        other => other,
    })
}

fn sum_of_parts(text: &str, commas: Commas, coins: &Coins) -> Result<i64, Unreadable> {
    let (sign, mut rest) = text.strip_prefix('-').map_or((1, text), |unsigned| (-1, unsigned));
    let mut coins_seen = Vec::new();
    let mut sum = 0_i64;
    loop {
        let (number, after_number) =
            split_before(rest, |c| !matches!(c, '0'..='9' | '.' | ',' | '\'' | '’' | '+') && !c.is_whitespace());
        let coin = coins.split_off(after_number).filter(|(coin, _)| !coins_seen.contains(coin));
        let (coin, after_name) = coin.ok_or(Unreadable::NotMoney)?;
        let part = match in_coins(number.trim(), coin, commas) {
            Err(Unreadable::NotANumber) => Err(Unreadable::NotMoney),
            read => read,
        };
        sum = sum.checked_add(part?).ok_or(Unreadable::TooLarge)?;
        coins_seen.push(coin);
        rest = after_filler(after_name);
        if rest.is_empty() {
            return Ok(sign * sum);
        }
    }
}

fn split_before(text: &str, is_next: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(is_next).unwrap_or(text.len()))
}

/// Passes what may follow a coin's name, as in `2 gold pieces, and 5 sp.`
fn after_filler(text: &str) -> &str {
    let fillers = ["pieces", "piece", "coins", "coin", ",", "and", "+", "&"];
    let text = text.strip_prefix('.').unwrap_or(text);
    // A point after a space starts the next number: `1g .5s`.
    fillers.iter().fold(text.trim_start(), |rest, filler| rest.strip_prefix(filler).unwrap_or(rest).trim_start())
}

#[cfg(test)]
mod tests {
    use super::Unreadable::*;
    use super::*;
    use crate::domain::guild::rulebook::Preset;

    fn read_in(preset: Preset, text: &str, column_coin: Option<i64>) -> Result<i64, Unreadable> {
        coppers(text, column_coin, Commas::GroupThousands, &Coins::of(&preset.rulebook()))
    }

    fn read(text: &str) -> Result<i64, Unreadable> {
        read_in(Preset::Classic, text, None)
    }

    #[test]
    fn a_guilds_own_coins_are_read_at_its_own_rates() {
        for (preset, text, amount) in [
            (Preset::Tabletop, "182 gp 19 sp 7 cp", Ok(18_397)),
            (Preset::Tabletop, "1 PP, 1 ep and 2 gold", Ok(1_250)),
            (Preset::Community, "1 coin", Ok(1)),
            (Preset::Community, "1,250 coins", Ok(1_250)),
            (Preset::Community, "2 gold", Err(NotMoney)),
        ] {
            assert_eq!(read_in(preset, text, None), amount, "{text}");
        }
    }

    #[test]
    fn an_amount_with_units_is_exact() {
        for (text, amount) in [
            ("2 gold 50 silver 5 copper", 25_005),
            ("2g 50s", 25_000),
            ("2G50S5C", 25_005),
            ("50 sp, 2 gp", 25_000),
            ("2 gold pieces and 5 coppers", 20_005),
            ("2 gp.", 20_000),
            ("1g .5s", 10_050),
            ("1.5 gp", 15_000),
            ("1,5\u{a0}gp", 15_000),
            ("0.07 gold", 700),
            ("1.0001 gold", 10_001),
            ("0.125 gp", 1_250),
            ("1,250 cp", 1_250),
            ("1,250.00 gp", 12_500_000),
            ("250 silver", 25_000),
            ("-1 gold 5 copper", -10_005),
            ("0 copper", 0),
            ("0", 0),
        ] {
            assert_eq!(read(text), Ok(amount), "{text}");
        }
    }

    #[test]
    fn an_uncertain_amount_is_refused_with_its_cause() {
        for (text, cause) in [
            ("250", NoUnit),
            ("2.5", NoUnit),
            ("1.500", NoUnit),
            ("1,500 gp", AmbiguousMark),
            ("1.500 gp", AmbiguousMark),
            ("0.5 cp", FractionOfCopper),
            ("1.00001 gold", FractionOfCopper),
            ("2 gold 50", NotMoney),
            ("2g 3g", NotMoney),
            ("2g -3s", NotMoney),
            ("2-3 gp", NotMoney),
            ("2 pp", NotMoney),
            ("$2", NotMoney),
            ("gold", NotMoney),
            ("9999999999999999 gold", TooLarge),
        ] {
            assert_eq!(read(text), Err(cause), "{text}");
        }
    }

    #[test]
    fn a_bare_number_counts_in_the_coin_of_its_column() {
        assert_eq!(read_in(Preset::Classic, "250.0", Some(1)), Ok(250));
        assert_eq!(read_in(Preset::Classic, "2.5", Some(10_000)), Ok(25_000));
        assert_eq!(read_in(Preset::Classic, "2 silver", Some(1)), Ok(200));
    }

    #[test]
    fn a_comma_groups_thousands_of_a_greater_coin_only_where_commas_separate_the_cells() {
        let read = |text, commas| coppers(text, Some(100), commas, &Coins::of(&Preset::Tabletop.rulebook()));
        assert_eq!(read("12,500", Commas::SeparateCells), Ok(1_250_000));
        assert_eq!(read("12.500", Commas::SeparateCells), Err(AmbiguousMark));
        assert_eq!(read("12,500", Commas::GroupThousands), Err(AmbiguousMark));
        assert_eq!(read("12,500", Commas::MayBeDecimal), Err(AmbiguousMark));
    }
}
