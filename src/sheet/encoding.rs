//! From a file's bytes to its text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Outline, Problem};

/// Files that get sent in place of a spreadsheet, by their first bytes.
const OTHER_FORMATS: [(&[u8], &str); 5] = [
    (b"\xD0\xCF\x11\xE0", "an old Excel workbook (.xls), or one with a password"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich text document"),
    (b"\x1F\x8B", "a gzip archive"),
    (b"\xFF\xFE\0\0", "UTF-32 text"),
];

/// Also tells whether the encoding is a guess.
pub fn decode<'a>(
    bytes: &'a [u8],
    charset: Option<&'static Encoding>,
    outline: &mut Outline,
) -> Result<(Cow<'a, str>, bool), Problem> {
    let refuse =
        |what: &str| Problem::in_file(format!("is {what}. Save it as .xlsx or as \"CSV UTF-8\" and send that."));
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(refuse(format));
    }
    // Many clients label every body UTF-8, so that label says nothing.
    let named = Encoding::for_bom(bytes).or(charset.filter(|&named| named != UTF_8).map(|encoding| (encoding, 0)));
    let (encoding, mark_length) = named.unwrap_or_else(|| (guess(bytes), 0));
    outline.encoding = Some(encoding.name());
    let text =
        encoding.decode_without_bom_handling_and_without_replacement(bytes.get(mark_length..).unwrap_or_default());
    let text = text.ok_or_else(|| refuse(&format!("damaged, cut short or not wholly in {}", encoding.name())))?;
    Ok((text, named.is_none() && encoding != UTF_8))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Column names and separators are ASCII, which in UTF-16 has a zero for every other byte.
    let start = bytes.get(..1024).unwrap_or(bytes);
    let mostly_zero = |from| start.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count() * 8 > start.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // A Western country's domain makes it lean to Windows-1252 where a short file leaves doubt.
            detector.guess(Some(b"fr"), Utf8Detection::Deny)
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
        super::decode(bytes, None, &mut Outline::default()).map(|(text, _)| text)
    }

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
    fn a_mark_comes_before_the_charset_and_that_before_a_guess() {
        let (russian, japanese) =
            ("name\nИван Петров\nМария Смирнова\nОльга Иванова", "name\n山田、真一\nさくら\nたなか ひろし");
        for (bytes, charset, text, name, is_guess) in [
            ("\u{feff}Jiří".as_bytes(), Some(WINDOWS_1250), "Jiří", "UTF-8", false),
            (&WINDOWS_1250.encode("Jiří").0, Some(WINDOWS_1250), "Jiří", "windows-1250", false),
            ("Jiří".as_bytes(), None, "Jiří", "UTF-8", false),
            (b"Zo\xEB", None, "Zoë", "windows-1252", true),
            (&WINDOWS_1251.encode(russian).0, None, russian, "windows-1251", true),
            (&SHIFT_JIS.encode(japanese).0, None, japanese, "Shift_JIS", true),
        ] {
            let mut outline = Outline::default();
            assert_eq!(super::decode(bytes, charset, &mut outline).unwrap(), (text.into(), is_guess));
            assert_eq!(outline.encoding, Some(name));
        }
    }

    #[test]
    fn what_is_not_readable_text_is_named() {
        let cases: [(&[u8], &str); 4] = [
            (b"\xD0\xCF\x11\xE0\xA1", "(.xls)"),
            (b"%PDF-1.7", "PDF"),
            (b"\xFF\xFEn\0a", "cut short"),
            (b"\xEF\xBB\xBFZo\xEB", "damaged"),
        ];
        for (bytes, cause) in cases {
            let message = decode(bytes).unwrap_err().message;
            assert!(message.contains(cause), "{bytes:?}: {message}");
        }
    }
}
