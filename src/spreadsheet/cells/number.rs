//! Numbers and yes-or-no answers as people and spreadsheets write them, read in exact integer arithmetic.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::escape::is_digits;

/// Longer than any number or amount, however written.
const LONGEST: usize = 200;
/// From here on Excel saves a number rounded to six digits, as in `1.23457E+11`.
const FIRST_ROUNDED: i128 = 100_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("is not a number")]
    NotANumber,
    #[error("is not a whole number")]
    Fraction,
    #[error("is too large")]
    TooLarge,
    #[error("is ambiguous, as its mark could be a decimal or a thousands separator: write it without one")]
    AmbiguousMark,
    #[error("may have been rounded by the spreadsheet: write out all its digits")]
    Rounded,
    #[error("is neither yes nor no: write true, false, yes, no, 1 or 0")]
    NotYesOrNo,
    #[error("is ambiguous without a unit")]
    NoUnit,
    #[error("is not an amount of money")]
    NotMoney,
    #[error("is not a whole number")]
    FractionOfCopper,
}

/// What a file's other numbers, or else its separator, tell about its commas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commas {
    /// Then they are no decimal mark, and `1,500` is fifteen hundred even of a coin that has fractions.
    SeparateCells,
    /// A whole number written `1,500` is fifteen hundred.
    GroupThousands,
    /// Semicolons separate the cells wherever the comma is the decimal mark.
    MayBeDecimal,
    /// Another cell has a decimal point, so commas group thousands.
    BesideDecimalPoints,
    /// Another cell has a decimal comma, so points group thousands.
    AreDecimal,
}

impl Commas {
    /// Whether the mark of `1,500` or `1.500` groups thousands, if that is known.
    fn groups(self, is_comma: bool, unit: i64) -> Option<bool> {
        match self {
            // Nobody writes a whole number with three decimals, so `15.000` is never settled as 15.
            Self::BesideDecimalPoints if is_comma || unit > 1 => Some(is_comma),
            Self::AreDecimal if !is_comma || unit > 1 => Some(!is_comma),
            Self::SeparateCells if is_comma => Some(true),
            Self::GroupThousands if is_comma && unit == 1 => Some(true),
            _ => None,
        }
    }
}

/// The decimal mark of each number in a text that leaves no doubt about it: `2.5`, `1.234,5` or `1,234,567`.
/// Where it must be whole, so does `12.500`.
pub fn decimal_marks(text: &str, is_whole: bool) -> impl Iterator<Item = char> {
    text.split(|c: char| !matches!(c, '0'..='9' | '.' | ',')).filter_map(move |run| {
        let number = run.trim_matches(['.', ',']);
        let mark = number.chars().rfind(|c| matches!(c, '.' | ','))?;
        let other = if mark == ',' { '.' } else { ',' };
        match split_at_decimal_mark(number) {
            (integer, "") => ungrouped(integer).ok().map(|_| other),
            (integer, group) if is_whole && is_first_group(integer) && group.len() == 3 && group != "000" => {
                Some(other)
            }
            (integer, fraction) => (fraction.len() != 3 || integer.len() > 3 || integer == "0").then_some(mark),
        }
    })
}

/// Folds letter case, full-width forms and no-break spaces.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Cow::Borrowed(text);
    }
    // Compatibility forms that are not mere width would change the value: 10² is not 102.
    let keeps_value = |c: char| !c.is_numeric() || ('０'..='９').contains(&c) || c.is_ascii();
    let characters = text.chars().take(LONGEST + 1).map(|c| if keeps_value(c) { c } else { '?' });
    characters.nfkc().flat_map(char::to_lowercase).map(|c| if c == '−' { '-' } else { c }).collect()
}

pub fn yes_or_no(text: &str) -> Result<bool, Unreadable> {
    // Excel saves TRUE and FALSE in its own language.
    match plain(text).as_ref() {
        "true" | "yes" | "y" | "x" | "1" | "1.0" | "wahr" | "vrai" | "verdadero" | "vero" | "waar" => Ok(true),
        "false" | "no" | "n" | "0" | "0.0" | "falsch" | "faux" | "falso" | "onwaar" => Ok(false),
        _ => Err(Unreadable::NotYesOrNo),
    }
}

/// A whole number. `is_possible` settles `85.000`, which is 85 where 85000 cannot be meant.
pub fn whole(text: &str, commas: Commas, is_possible: impl Fn(i64) -> bool) -> Result<i64, Unreadable> {
    match scaled(&plain(text), 1, commas) {
        Err(Unreadable::AmbiguousMark) => match text.strip_suffix("000").map(|start| scaled(start, 1, commas)) {
            Some(Ok(number)) if !is_possible(number.saturating_mul(1000)) => Ok(number),
            _ => Err(Unreadable::AmbiguousMark),
        },
        read => read,
    }
}

/// The number in `text`, which has been through [`plain`], times `unit`, if that is whole.
pub fn scaled(text: &str, unit: i64, commas: Commas) -> Result<i64, Unreadable> {
    if text.len() > LONGEST {
        return Err(Unreadable::NotANumber);
    }
    let (sign, unsigned) = text.strip_prefix('-').map_or((1, text.strip_prefix('+').unwrap_or(text)), |t| (-1, t));
    let (mantissa, exponent) = match unsigned.split_once('e') {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i8>().or(Err(Unreadable::NotANumber))?)),
        None => (unsigned, None),
    };
    let (integer, fraction) = split_at_decimal_mark(mantissa);
    let is_group = fraction.len() == 3 && exponent.is_none() && is_first_group(integer);
    let (integer, fraction) = match (is_group && is_digits(fraction), commas.groups(mantissa.contains(','), unit)) {
        (true, Some(true)) => (mantissa, ""),
        (true, None) => return Err(Unreadable::AmbiguousMark),
        _ => (integer, fraction),
    };
    let digits = ungrouped(integer)? + fraction;
    if !is_digits(&digits) {
        return Err(Unreadable::NotANumber);
    }
    let places = i32::from(exponent.unwrap_or(0)) - i32::try_from(fraction.len()).or(Err(Unreadable::NotANumber))?;
    let value = shifted(digits.parse().or(Err(Unreadable::TooLarge))?, unit, places)?;
    if places > 0 && value >= FIRST_ROUNDED * i128::from(unit) {
        return Err(Unreadable::Rounded);
    }
    i64::try_from(sign * value).or(Err(Unreadable::TooLarge))
}

/// `digits * unit * 10^places`.
fn shifted(digits: i128, unit: i64, places: i32) -> Result<i128, Unreadable> {
    let value = digits.checked_mul(unit.into()).ok_or(Unreadable::TooLarge)?;
    match 10_i128.checked_pow(places.unsigned_abs()) {
        power if places >= 0 => power.and_then(|power| value.checked_mul(power)).ok_or(Unreadable::TooLarge),
        Some(power) if value % power == 0 => Ok(value / power),
        _ => Err(Unreadable::Fraction),
    }
}

/// The last point or comma is the decimal mark, unless the same mark comes earlier too.
fn split_at_decimal_mark(text: &str) -> (&str, &str) {
    let mark = text.chars().rfind(|c| matches!(c, '.' | ','));
    let parts = mark.and_then(|mark| text.rsplit_once(mark).filter(|(integer, _)| !integer.contains(mark)));
    parts.unwrap_or((text, ""))
}

fn is_first_group(digits: &str) -> bool {
    is_digits(digits) && digits.len() <= 3 && !digits.starts_with('0')
}

fn ungrouped(integer: &str) -> Result<String, Unreadable> {
    let Some(mark) = integer.chars().find(|c| matches!(c, ',' | '.' | ' ' | '\'' | '’')) else {
        return Ok(integer.to_owned());
    };
    let mut groups = integer.split(mark);
    let regular = groups.next().is_some_and(is_first_group) && groups.all(|group| group.len() == 3);
    if regular { Ok(integer.replace(mark, "")) } else { Err(Unreadable::NotANumber) }
}

#[cfg(test)]
mod tests {
    use super::Commas::{GroupThousands, MayBeDecimal};
    use super::Unreadable::*;
    use super::*;

    #[test]
    fn a_whole_number_reads_the_same_however_it_is_written() {
        for commas in [GroupThousands, MayBeDecimal] {
            for text in ["85", "085", "+85", "85.", "85.0", "85,00", "85.0000", "８５", "8.5E+01", "8,500e1"] {
                assert_eq!(whole(text, commas, |_| true), Ok(85), "{text}");
            }
            for text in ["1,234,000", "1.234.000", "1 234 000", "1\u{a0}234\u{202f}000,0", "1'234'000", "1,234,000.00"]
            {
                assert_eq!(whole(text, commas, |_| true), Ok(1_234_000), "{text}");
            }
            assert_eq!(whole("−5", commas, |_| true), Ok(-5));
        }
    }

    #[test]
    fn what_is_not_certainly_a_whole_number_is_refused_with_its_cause() {
        for (text, cause) in [
            ("85.5", Fraction),
            ("85,5", Fraction),
            ("0.500", Fraction),
            ("1e-99", Fraction),
            ("1.234", AmbiguousMark),
            ("1.23457E+11", Rounded),
            ("9223372036854775808", TooLarge),
            ("1e99", TooLarge),
        ] {
            assert_eq!(whole(text, GroupThousands, |_| true), Err(cause), "{text}");
        }
        for text in
            ["", ".", "-", "--5", "n/a", "NaN", "inf", "about 85", "85%", "8 5", "1,2,3", "1.2.2024", "10²", "½"]
        {
            assert_eq!(whole(text, GroupThousands, |_| true), Err(NotANumber), "{text}");
        }
    }

    #[test]
    fn three_digits_after_a_mark_are_read_only_where_one_meaning_is_left() {
        assert_eq!(whole("1,500", GroupThousands, |_| true), Ok(1500));
        assert_eq!(whole("1,500", MayBeDecimal, |_| true), Err(AmbiguousMark));
        assert_eq!(whole("85.000", GroupThousands, |number| number <= 100), Ok(85));
        assert_eq!(whole("85.000", GroupThousands, |_| true), Err(AmbiguousMark));
    }

    #[test]
    fn yes_and_no_have_their_usual_spellings() {
        assert!(["TRUE", "Yes", "y", "1", "WAHR"].iter().all(|text| yes_or_no(text) == Ok(true)));
        assert!(["FALSE", "no", "N", "0", "Faux"].iter().all(|text| yes_or_no(text) == Ok(false)));
        assert!(["maybe", "2", "-"].iter().all(|text| yes_or_no(text) == Err(NotYesOrNo)));
    }
}
