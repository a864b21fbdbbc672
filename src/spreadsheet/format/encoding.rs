//! From a file's bytes to its text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::spreadsheet::{Outline, Problem, problem::option_hint};

/// Files that get sent in place of a spreadsheet, by their first bytes.
const OTHER_FORMATS: [(&[u8], &str); 4] = [
    (b"\xD0\xCF\x11\xE0", "an old Excel workbook (.xls), or one with a password"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich text document"),
    (b"\x1F\x8B", "a gzip archive"),
];

/// By the byte order mark, else the charset, else as UTF-8.
pub fn decode<'a>(
    bytes: &'a [u8],
    charset: Option<&'static Encoding>,
    outline: &mut Outline,
) -> Result<Cow<'a, str>, Problem> {
    const REMEDY: &str = "Save it as \"CSV UTF-8\" or .xlsx";
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Problem::in_file(format!("is {format}. {REMEDY} and send that.")));
    }
    let (text, encoding, has_errors) = charset.unwrap_or(UTF_8).decode(bytes);
    outline.encoding = Some(encoding.name());
    // Zero is valid in nearly every encoding, so `has_errors` misses it.
    if text.lines().next().is_some_and(|line| line.contains('\0')) {
        let hint = option_hint("charset=utf-16le, or another, in the Content-Type");
        let cause = "has zero bytes, so it is not text, or is UTF-16 without a byte order mark";
        return Err(Problem::in_file(format!("{cause}. {REMEDY} and send that{hint}.")));
    }
    if has_errors {
        let name = encoding.name();
        let hint = option_hint("charset=windows-1250, or another, in the Content-Type");
        let message = format!("does not fit: the file is not in {name}. {REMEDY}, or name its encoding{hint}");
        return Err(Problem::in_option("charset", message));
    }
    Ok(text)
}
