//! Several names in one cell, as in `Rope*2; Torch`. A name that would be misread stands in double quotes.

use super::escape::{is_digits, looks_blank};
use crate::domain::economy::item::MAX_STACKS;

const SEPARATORS: [char; 2] = [';', '\n'];

pub fn write<'a>(entries: impl IntoIterator<Item = (&'a str, i64)>) -> String {
    let entry = |(name, count): (&str, i64)| {
        let is_plain = !name.contains([';', '*', '"']) && !looks_blank(name.trim_start_matches('\''));
        let name = if is_plain { name.to_owned() } else { format!("\"{}\"", name.replace('"', "\"\"")) };
        if count == 1 { name } else { format!("{name}*{count}") }
    };
    Vec::from_iter(entries.into_iter().map(entry)).join("; ")
}

pub fn names(text: &str) -> Result<Vec<String>, String> {
    Ok(entries(text)?.into_iter().map(unquoted).collect())
}

/// Each name with its count, which is 1 unless it is given.
pub fn counted(text: &str) -> Result<Vec<(String, i64)>, String> {
    let entry = |text: &str| match text.rsplit_once('*').filter(|(_, count)| is_digits(count.trim())) {
        Some((name, count)) => (unquoted(name.trim()), count.trim().parse().unwrap_or(i64::MAX)),
        None => (unquoted(text), 1),
    };
    Ok(entries(text)?.into_iter().map(entry).collect())
}

fn entries(text: &str) -> Result<Vec<&str>, String> {
    // A lone quote, as in `6" nail; Rope`, opens nothing.
    let are_paired = text.matches('"').count().is_multiple_of(2);
    let mut is_quoted = false;
    let ends_entry = |c: char| {
        is_quoted ^= c == '"' && are_paired;
        !is_quoted && SEPARATORS.contains(&c)
    };
    let entries = text.split(ends_entry).map(str::trim).filter(|entry| !entry.is_empty() && !looks_blank(entry));
    Some(Vec::from_iter(entries)).filter(|all| all.len() <= MAX_STACKS).ok_or_else(|| "has too many entries".into())
}

fn unquoted(name: &str) -> String {
    let inside = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    inside.map_or_else(|| name.to_owned(), |name| name.replace("\"\"", "\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_as_people_type_it() {
        let expected = Ok(vec![("Rope".to_owned(), 2), ("Torch".to_owned(), 1)]);
        for text in ["Rope*2; Torch", " Rope * 2 ;Torch;", "Rope*2\nTorch*1", "\"Rope\"*2; none; Torch"] {
            assert_eq!(counted(text), expected, "{text}");
        }
    }

    #[test]
    fn any_name_comes_back() {
        let entries = [("a;b", 1), ("Star*2", 1), ("6\" nail", 3), ("\"", 1), ("None", 1), ("-", 2), ("Rope", 9)];
        assert_eq!(counted(&write(entries)).unwrap(), entries.map(|(name, count)| (name.to_owned(), count)));
    }
}
