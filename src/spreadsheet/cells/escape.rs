//! Keeps text as text on its way through a spreadsheet, by an apostrophe in front.

const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];
const ERROR_VALUES: [&str; 9] =
    ["#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];
pub const ERROR_VALUE: &str =
    "is a spreadsheet's error value: mend the formula, or put an apostrophe before it if it is meant";
/// From this many digits on, Excel saves a number rounded, as in `1.23457E+11`.
const ROUNDED_DIGITS: usize = 12;
/// The most digits that a spreadsheet's number holds.
pub const EXACT_DIGITS: usize = 15;
const BLANK_WORDS: [&str; 14] = [
    "none",
    "(none)",
    "n/a",
    "na",
    "n.a.",
    "not applicable",
    "null",
    "nil",
    "nan",
    "blank",
    "(blank)",
    "empty",
    "--",
    "---",
];

/// Whether an export puts an apostrophe before this text. Apostrophes that the text starts with are looked past, so
/// that `=1` and `'=1` stay different.
pub fn is_needed(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let loses_digits = is_digits(text) && (text.len() >= ROUNDED_DIGITS || (text.len() > 1 && text.starts_with('0')));
    let seems_blank = is_dash(text) || (!text.is_empty() && crate::spreadsheet::format::record::trim(text).is_empty());
    text.starts_with(FORMULA_STARTS) || seems_blank || loses_digits || damage(text).is_some()
}

/// The text that a cell stands for, unless a spreadsheet has destroyed it.
pub fn remove(cell: &str) -> Result<&str, &'static str> {
    match cell.strip_prefix('\'') {
        Some(text) if is_needed(text) => Ok(text),
        _ => damage(cell).map_or(Ok(cell), Err),
    }
}

/// Whether a spreadsheet shows this in place of a formula's result.
pub fn is_error_value(cell: &str) -> bool {
    cell.starts_with('#') && ERROR_VALUES.contains(&cell)
}

fn damage(cell: &str) -> Option<&'static str> {
    if is_error_value(cell) {
        return Some(ERROR_VALUE);
    }
    is_rounded(cell)
        .then_some("is a long number that the spreadsheet has rounded: type it again with an apostrophe in front")
}

/// Spreadsheets write `1.23457E+17`, and programs `1.2345678901234568e+18`, `1.2345678901234568E18` or all digits and `.0`.
fn is_rounded(cell: &str) -> bool {
    let Some((mantissa, exponent)) = cell.split_once(['E', 'e']) else {
        return cell.strip_suffix(".0").is_some_and(|digits| is_digits(digits) && digits.len() > EXACT_DIGITS);
    };
    let is_exponent = match exponent.strip_prefix('+') {
        Some(digits) => is_digits(digits),
        // Without either sign of a float, `12e34` is likelier a code.
        None => is_digits(exponent) && exponent.len() == 2 && mantissa.contains('.'),
    };
    is_exponent && mantissa.split(['.', ',']).all(is_digits)
}

/// How people write that a cell has no value, in words that could also be a name.
pub fn looks_blank(cell: &str) -> bool {
    is_dash(cell) || BLANK_WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Where no name is expected. `NaN` is what a failed calculation leaves, so it is no blank.
pub fn means_nothing(cell: &str) -> bool {
    looks_blank(cell) && !cell.eq_ignore_ascii_case("nan")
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
        for text in ["Aria", "'Tis", "'", "''", "a=1", "0", "12345678901", "#1", "E+", "12e34", "1.2e3", "2.0"] {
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
        for cell in [
            "#REF!",
            "#NAME?",
            "1.23457E+17",
            "1,23457E+17",
            "1E+12",
            "1.2345678901234568e+18",
            "1.2345678901234568E18",
            "1234567890123456768.0",
        ] {
            assert!(remove(cell).is_err(), "{cell}");
        }
    }
}
