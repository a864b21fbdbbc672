//! Finding names in free text, as whole words and in any letter case.

use std::cmp::Reverse;

use regex::{Captures, Match, Regex, RegexBuilder};

use super::ERASED_TEXT;

/// From here on, scripts put no spaces between words.
const FIRST_UNSPACED: char = '\u{2e80}';

/// Whether a text that holds this name is unlikely to mean anything else by it. "Rose" and "1000" are not.
pub fn is_distinctive(name: &str) -> bool {
    let length = name.chars().count();
    let letters = name.chars().filter(|it| it.is_alphabetic()).count();
    length >= 8 || (length >= 5 && letters > 0 && letters < length)
}

pub(super) struct Mentions(Option<Regex>);

impl Mentions {
    pub fn of<'a>(names: impl Iterator<Item = &'a String>) -> Result<Self, regex::Error> {
        let mut names = Vec::from_iter(names.map(|name| regex::escape(name)));
        names.sort_by_key(|name| Reverse(name.len()));
        let pattern = || RegexBuilder::new(&names.join("|")).case_insensitive(true).size_limit(usize::MAX).build();
        (!names.is_empty()).then(pattern).transpose().map(Self)
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.0.iter().flat_map(|names| names.find_iter(text)).any(|found| is_whole(text, found))
    }

    pub fn erase_in(&self, text: &mut String) {
        let Some(names) = &self.0 else { return };
        let erased = names.replace_all(text, |found: &Captures| {
            let found = found.get_match();
            if is_whole(text, found) { ERASED_TEXT } else { found.as_str() }.to_owned()
        });
        *text = erased.into_owned();
    }
}

fn is_whole(text: &str, found: Match) -> bool {
    let is_in_word = |it: Option<char>| it.is_some_and(|it| it.is_alphanumeric() && it < FIRST_UNSPACED);
    let continues_at = |at| {
        let (before, after) = text.split_at(at);
        is_in_word(before.chars().next_back()) && is_in_word(after.chars().next())
    };
    !continues_at(found.start()) && !continues_at(found.end())
}
