//! Players' text in Discord's Markdown, where it must stay text and fit.

/// These start nothing, and neither a link nor a mention can be made of them alone.
const HARMLESS: &str = ",'\"!?;%&=$";

/// Discord shows any punctuation after a backslash as itself. Escaping `:`, `/` and `.` also stops bare links.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            // A backslash does not stop @everyone, but a space of no width does.
            '@' => safe.push_str("@\u{200b}"),
            // A change of direction would run on into the words around it.
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
            _ if character.is_whitespace() || character.is_control() => safe.push(' '),
            _ if character.is_ascii_punctuation() && !HARMLESS.contains(character) => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

/// In UTF-16 units, which is the most that Discord could count as characters.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Never cuts between a backslash and what it escapes.
pub fn clipped(text: &str, most: usize) -> String {
    if length(text) <= most {
        return text.to_owned();
    }
    let (mut kept, mut used) = (String::new(), length("…"));
    let mut characters = text.chars();
    while let Some(first) = characters.next() {
        let second = if first == '\\' { characters.next() } else { None };
        used += first.len_utf16() + second.map_or(0, char::len_utf16);
        if used > most {
            break;
        }
        kept.extend([first].into_iter().chain(second));
    }
    kept + "…"
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::property_config;

    #[test]
    fn text_cannot_ping_link_or_format() {
        for (text, expected) in [
            ("Rats, again!", "Rats, again!"),
            ("Zoë 龍 🐉", "Zoë 龍 🐉"),
            ("@everyone", "@\u{200b}everyone"),
            ("<@&1> <#2> <t:3>", "\\<@\u{200b}&1\\> \\<\\#2\\> \\<t\\:3\\>"),
            ("[x](y)", r"\[x\]\(y\)"),
            ("https://a.example", r"https\:\/\/a\.example"),
            ("**a** _b_ ~~c~~ ||d|| `e`", r"\*\*a\*\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\`"),
            ("# a\n> b\n- c\n1. d", r"\# a \> b \- c 1\. d"),
            (r"\*a\", r"\\\*a\\"),
            ("a\u{202e}b", "ab"),
        ] {
            assert_eq!(escaped(text), expected);
        }
    }

    #[test]
    fn only_what_is_too_long_is_clipped() {
        for (text, expected) in
            [("abcd", "abcd"), ("abcde", "abc…"), ("🐉🐉", "🐉🐉"), ("🐉🐉a", "🐉…"), (r"ab\*c", "ab…")]
        {
            assert_eq!(clipped(text, 4), expected);
        }
    }

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn clipped_text_fits_and_has_no_bare_markup(text in r"[a🐉\\*\[<:]{0,40}", most in 1..60_usize) {
            let shown = clipped(&escaped(&text), most);
            prop_assert!(length(&shown) <= most);
            let bare = [r"\\", r"\*", r"\[", r"\<", r"\:"].iter().fold(shown, |rest, pair| rest.replace(pair, ""));
            prop_assert!(bare.chars().all(|character| "a🐉…".contains(character)), "{}", bare);
        }
    }
}
