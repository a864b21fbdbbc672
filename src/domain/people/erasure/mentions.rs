//! Finding names in free text, as whole words.

use std::{cmp::Reverse, collections::BTreeSet};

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

/// Whether the guild may have had this name for a monster, a place or an item too, unlike "aria_92".
pub(super) fn is_wordlike(name: &str) -> bool {
    !name.contains(|it: char| it.is_numeric() || "_:@".contains(it))
}

/// Which occurrences of a name are taken to mean the hunter.
#[derive(Clone, Copy)]
pub(super) enum Matching {
    Any,
    /// A distinctive name, or another in its own letter case: "Team Rose".
    Likely,
    /// A distinctive name, or another in its own letter case and as an owner: "Rose's ring".
    Sure,
}

pub(super) struct Mentions {
    names: BTreeSet<String>,
    pattern: Option<Regex>,
}

impl Mentions {
    pub fn of<'a>(names: impl Iterator<Item = &'a String>) -> Result<Self, regex::Error> {
        let names = BTreeSet::from_iter(names.cloned());
        let mut escaped = Vec::from_iter(names.iter().map(|name| regex::escape(name)));
        escaped.sort_by_key(|name| Reverse(name.len()));
        let build = || RegexBuilder::new(&escaped.join("|")).case_insensitive(true).size_limit(usize::MAX).build();
        Ok(Self { pattern: (!names.is_empty()).then(build).transpose()?, names })
    }

    pub fn occur_in(&self, text: &str, matching: Matching) -> bool {
        self.pattern.iter().flat_map(|names| names.find_iter(text)).any(|found| self.counts(text, found, matching))
    }

    pub fn erase_in(&self, text: &mut String, matching: Matching) {
        let Some(names) = &self.pattern else { return };
        let erased = names.replace_all(text, |found: &Captures| {
            let found = found.get_match();
            if self.counts(text, found, matching) { ERASED_TEXT } else { found.as_str() }.to_owned()
        });
        *text = erased.into_owned();
    }

    fn counts(&self, text: &str, found: Match, matching: Matching) -> bool {
        let name = found.as_str();
        let is_as_spelled = || name.len() >= 3 && name.contains(char::is_alphabetic) && self.names.contains(name);
        let owns = || ["'s", "’s"].iter().any(|ending| text.split_at(found.end()).1.starts_with(ending));
        is_whole(text, found)
            && match matching {
                Matching::Any => true,
                Matching::Likely => is_distinctive(name) || is_as_spelled(),
                Matching::Sure => is_distinctive(name) || (is_as_spelled() && owns()),
            }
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
