//! Amounts such as `2 gold 50 silver`, `2g 50s` and `1.5 gp`.

use super::number::{Commas, Unreadable, plain, scaled};
use crate::rules::money::{GOLD, SILVER};

/// The coppers in one coin of this name.
pub fn coin(name: &str) -> Option<i64> {
    match name {
        "gold" | "golds" | "gp" | "g" => Some(GOLD),
        "silver" | "silvers" | "sp" | "s" => Some(SILVER),
        "copper" | "coppers" | "cp" | "c" => Some(1),
        _ => None,
    }
}

/// The coppers in a cell. A bare number counts in `column_coin`, the coin that its header names, if there is one.
pub fn coppers(text: &str, column_coin: Option<i64>, commas: Commas) -> Result<i64, Unreadable> {
    let text = plain(text);
    match (in_coins(&text, column_coin.unwrap_or(1), commas), column_coin) {
        (Err(Unreadable::NotANumber), _) => sum_of_parts(&text, commas),
        (read, Some(_)) => read,
        // Nothing is the same in every unit.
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

fn sum_of_parts(text: &str, commas: Commas) -> Result<i64, Unreadable> {
    let (sign, mut rest) = text.strip_prefix('-').map_or((1, text), |unsigned| (-1, unsigned));
    let mut coins_seen = Vec::new();
    let mut sum = 0_i64;
    loop {
        let (number, after_number) = split_before(rest, char::is_alphabetic);
        let (name, after_name) = split_before(after_number, |c| !c.is_alphabetic());
        let coin = coin(name).filter(|coin| !coins_seen.contains(coin) && !number.contains('-'));
        let coin = coin.ok_or(Unreadable::NotMoney)?;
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

    fn read(text: &str) -> Result<i64, Unreadable> {
        coppers(text, None, Commas::GroupThousands)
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
        assert_eq!(coppers("250.0", Some(1), Commas::GroupThousands), Ok(250));
        assert_eq!(coppers("2.5", coin("gold"), Commas::GroupThousands), Ok(25_000));
        assert_eq!(coppers("2 silver", Some(1), Commas::GroupThousands), Ok(200));
    }
}
