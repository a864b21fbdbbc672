//! From a file's bytes to its text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Problem;

const SAVE_AS: &str = "Save it as \"CSV UTF-8\" and send that.";

/// Files that get sent in place of a CSV, by their first bytes.
const OTHER_FORMATS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a workbook (.xlsx, .ods or .numbers) or a zip archive"),
    (b"\xD0\xCF\x11\xE0", "an Excel workbook (.xls)"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich text document"),
    (b"\x1F\x8B", "a gzip archive"),
    (b"\xFF\xFE\0\0", "UTF-32 text"),
];

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let refuse = |what: &str| Problem::in_file(format!("is {what}. {SAVE_AS}"));
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(refuse(format));
    }
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let body = bytes.get(mark_length..).unwrap_or_default();
    if encoding == WINDOWS_1252 && !could_be_western(body) {
        return Err(refuse("not wholly in UTF-8, UTF-16 or Windows-1252, so its letters cannot be read for certain"));
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(body);
    text.ok_or_else(|| refuse(&format!("damaged or cut short: it starts as {} but is not", encoding.name())))
}

fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    // Column names and separators are ASCII, which in UTF-16 has a zero for every other byte.
    let start = bytes.get(..1024).unwrap_or(bytes);
    let mostly_zero = |from| start.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count() * 8 > start.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// Windows-1252 gives any bytes a reading, so without this check Cyrillic, Japanese or damaged UTF-8 would import as
/// nonsense. Western text has no word of accented letters alone, and is valid UTF-8 only by rare accident.
fn could_be_western(bytes: &[u8]) -> bool {
    let accented_word = bytes.windows(4).any(|run| run.iter().all(|&byte| byte > 0xA0));
    let unassigned = bytes.iter().any(|byte| [0x81, 0x8D, 0x8F, 0x90, 0x9D].contains(byte));
    let as_utf8 = || bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii());
    // `ß“` happens to be valid UTF-8, but nobody writes `Ã©` or `â€™`.
    let western_utf8 = as_utf8().any(|c| matches!(c, '\u{a0}'..='ſ' | '‐'..='€'));
    let not_utf8: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    !accented_word && !unassigned && !western_utf8 && as_utf8().count() <= not_utf8
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "name\nZoë “Þór” Müller €\n";

    fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes_of).collect()
    }

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        for bytes in [
            TEXT.into(),
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            WINDOWS_1252.encode(TEXT).0.into_owned(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), TEXT, "{bytes:?}");
        }
    }

    #[test]
    fn windows_1252_that_is_partly_valid_utf8_by_accident_is_read() {
        for text in ["„Gruß“", "«\u{a0}café\u{a0}»"] {
            assert_eq!(decode(&WINDOWS_1252.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn what_is_not_readable_text_is_named() {
        let cases: [(&[u8], &str); 8] = [
            (b"PK\x03\x04\x14\0", ".xlsx"),
            (b"\xD0\xCF\x11\xE0\xA1", ".xls"),
            (b"%PDF-1.7", "PDF"),
            (b"\xFF\xFEn\0a", "cut short"),
            (b"\xEF\xBB\xBFZo\xEB", "damaged"),
            (b"Zo\xC3\xAB\nZo\xEB\nZo\xEB\nZo\xEB\nZo\xEB\n", "for certain"),
            (&encoding_rs::WINDOWS_1251.encode("name\nИван").0, "for certain"),
            (&encoding_rs::SHIFT_JIS.encode("name\n山田、真一").0, "for certain"),
        ];
        for (bytes, cause) in cases {
            let message = decode(bytes).unwrap_err().message;
            assert!(message.contains(cause), "{bytes:?}: {message}");
        }
    }
}
