//! Keeps text as text on its way through a spreadsheet, by an apostrophe in front.

const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];
const ERROR_VALUES: [&str; 9] =
    ["#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];
/// From this many digits on, Excel saves a number rounded, as in `1.23457E+11`.
const ROUNDED_DIGITS: usize = 12;

/// Whether an export puts an apostrophe before this text. Apostrophes that the text starts with are looked past, so
/// that `=1` and `'=1` stay different.
pub fn is_needed(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let loses_digits = is_digits(text) && (text.len() >= ROUNDED_DIGITS || (text.len() > 1 && text.starts_with('0')));
    text.starts_with(FORMULA_STARTS) || is_dash(text) || loses_digits || damage(text).is_some()
}

/// The text that a cell stands for, unless a spreadsheet has destroyed it.
pub fn remove(cell: &str) -> Result<&str, &'static str> {
    match cell.strip_prefix('\'') {
        Some(text) if is_needed(text) => Ok(text),
        _ => damage(cell).map_or(Ok(cell), Err),
    }
}

fn damage(cell: &str) -> Option<&'static str> {
    if cell.starts_with('#') && ERROR_VALUES.contains(&cell) {
        return Some("is a spreadsheet's error value: mend the formula, or put an apostrophe before it if it is meant");
    }
    let (mantissa, exponent) = cell.split_once("E+")?;
    let rounded = mantissa.split(['.', ',']).all(is_digits) && is_digits(exponent);
    rounded.then_some("is a long number that the spreadsheet has rounded: type it again with an apostrophe in front")
}

/// A lone dash is how people write that a cell is empty.
pub fn is_dash(cell: &str) -> bool {
    matches!(cell, "-" | "–" | "—")
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_that_a_spreadsheet_would_change_is_guarded() {
        for text in ["=1+1", "+1", "-", "@home", "＝1", "'=1", "''-", "007", "123456789012", "#N/A", "1.2E+17"] {
            assert!(is_needed(text), "{text}");
            assert_eq!(remove(&format!("'{text}")), Ok(text));
        }
        for text in ["Aria", "'Tis", "'", "''", "a=1", "0", "12345678901", "#1", "E+"] {
            assert!(!is_needed(text), "{text}");
            assert_eq!(remove(text), Ok(text));
        }
    }

    #[test]
    fn a_formula_typed_into_a_file_is_plain_text() {
        assert_eq!(remove("=1+1"), Ok("=1+1"));
    }

    #[test]
    fn what_a_spreadsheet_destroyed_is_refused() {
        for cell in ["#REF!", "#NAME?", "1.23457E+17", "1,23457E+17", "1E+12"] {
            assert!(remove(cell).is_err(), "{cell}");
        }
    }
}
