//! Unicode normalization: when two names count as the same, and when a search matches.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a pattern of this file is valid")
}

/// Matches invisible characters. Group 1 captures those that affect rendering and must be kept: a joiner after a
/// joining letter, after a virama or inside an emoji, a flag's tags, and an ideograph's variation selector.
static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
        ( [\p{scx=Arabic}\p{scx=Syriac}\p{scx=Nko}\p{scx=Mongolian}] \p{Join_Control}
        | \p{Grapheme_Link} \p{Join_Control}
        | [\p{Extended_Pictographic}\p{Emoji_Modifier}] \x{FE0F}? \x{200D}
        | \x{1F3F4} [\x{E0020}-\x{E007F}]+
        | \p{Ideographic} [\x{E0100}-\x{E01EF}] )
        | \p{Default_Ignorable_Code_Point}",
    )
});
static UNSEEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[\p{Default_Ignorable_Code_Point}\p{Cf}\p{M}\s\x{2800}]*$"));
static QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Quotation_Mark}`´ʻʼ′″]"));
static ACCENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Mn}&&\p{Diacritic}]|\p{Default_Ignorable_Code_Point}"));
static LATIN_LETTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Latin}--\p{ASCII}]"));

pub fn shows_nothing(text: &str) -> bool {
    if text.is_ascii() { text.trim().is_empty() } else { UNSEEN.is_match(text) }
}

/// The form in which two texts are equal whatever their case, in every script.
pub fn normalize_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    caseless::default_case_fold_str(&text.nfd().collect::<String>()).nfc().collect()
}

fn evenly_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Equal for two names that differ only in their case or in what cannot be seen.
pub fn identity(name: &str) -> String {
    if name.is_ascii() {
        return normalize_case(&evenly_spaced(name));
    }
    // A joiner at the end of a word has nothing to join.
    let words = INVISIBLE.replace_all(name, "$1");
    let words: Vec<_> = words.split_whitespace().map(|word| word.trim_end_matches(['\u{200c}', '\u{200d}'])).collect();
    normalize_case(&words.join(" "))
}

/// The keys under which a name may be stored, in lookup order. Where names from release 0.1.0 collide under `identity`,
/// only one has that key, and the others are found by their exact spelling.
pub fn identities(name: &str) -> Vec<String> {
    let mut keys = vec![normalize_case(name), identity(name)];
    keys.dedup();
    keys
}

/// The form used for searching, which ignores case, accents, and the kind of quote or space.
pub fn searchable(text: &str) -> String {
    if text.is_ascii() {
        return evenly_spaced(text).to_ascii_lowercase().replace(['"', '`'], "'");
    }
    let decomposed: String = normalize_case(&QUOTE.replace_all(text, "'").nfkd().collect::<String>()).nfkd().collect();
    // Letters such as ø and ł have no accent to take off.
    let plain = |letter: &Captures| deunicode::deunicode(letter.get_match().as_str()).to_ascii_lowercase();
    evenly_spaced(&LATIN_LETTER.replace_all(&ACCENT.replace_all(&decomposed, ""), plain)).nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_the_same_when_only_their_case_or_the_unseen_differs() {
        for (one, other, same) in [
            ("Aria", "ARIA", true),
            ("Zoë", "ZOE\u{308}", true),
            ("Straße", "STRASSE", true),
            ("οδος", "ΟΔΟΣ", true),
            ("aria", "aria\u{200e}", true),
            ("aria", "ar\u{200d}i\u{ad}a\u{fe0f}", true),
            ("Zoë", "Zoe\u{34f}\u{308}", true),
            ("Night Owls", "Night\u{a0} Owls\u{3164}", true),
            ("مهسا", "مهسا\u{200c}", true),
            ("مهسا", "مه\u{200c}سا", false),
            ("👩🚀", "👩\u{200d}🚀", false),
            ("क्ष", "क्\u{200d}ष", false),
            ("Rēna", "Rena", false),
            ("Night Owls", "NightOwls", false),
        ] {
            assert_eq!(identity(one) == identity(other), same, "{one:?} {other:?}");
        }
    }

    #[test]
    fn a_search_ignores_accents_case_quotes_and_spaces_in_every_script() {
        for (text, part, found) in [
            ("Cléo", "CLEO", true),
            ("Cleo", "cléo", true),
            ("The miller's cat", "miller’s\u{a0}cat", true),
            ("„Der  Müller“", "\"der muller\"", true),
            ("Søren Łuk", "soren luk", true),
            ("Ελένη", "ΕΛΕΝΗ", true),
            ("Алёна", "алена", true),
            ("مُحَمَّد", "محمد", true),
            ("Nguyễn Đức", "nguyen duc", true),
            ("İpek", "ipek", true),
            ("Ａｒｉａ", "aria", true),
            ("한국", "하", false),
            ("कुल", "कल", false),
            ("Cléo", "clio", false),
        ] {
            assert_eq!(searchable(text).contains(&searchable(part)), found, "{part:?} in {text:?}");
        }
    }
}
