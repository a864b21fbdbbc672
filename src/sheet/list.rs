//! Several names in one cell, as in `Rope*2; Torch`. A name that would be misread stands in double quotes.

use super::guard::{is_digits, looks_blank};

const SEPARATORS: [char; 2] = [';', '\n'];

pub fn write<'a>(entries: impl IntoIterator<Item = (&'a str, i64)>) -> String {
    let entry = |(name, count): (&str, i64)| {
        let is_plain = !name.contains([';', '*', '"']) && !looks_blank(name);
        let name = if is_plain { name.to_owned() } else { format!("\"{}\"", name.replace('"', "\"\"")) };
        if count == 1 { name } else { format!("{name}*{count}") }
    };
    Vec::from_iter(entries.into_iter().map(entry)).join("; ")
}

/// Each name with its count, which is 1 unless it is given.
pub fn read(text: &str) -> Result<Vec<(String, i64)>, String> {
    let mut is_quoted = false;
    let ends_entry = |c: char| {
        is_quoted ^= c == '"';
        !is_quoted && SEPARATORS.contains(&c)
    };
    let entries = Vec::from_iter(text.split(ends_entry).map(str::trim));
    entries.into_iter().filter(|entry| !entry.is_empty() && !looks_blank(entry)).map(entry).collect()
}

fn entry(text: &str) -> Result<(String, i64), String> {
    let (name, count) = match text.rsplit_once('*').filter(|(_, count)| is_digits(count.trim())) {
        Some((name, count)) => (name.trim(), count.trim().parse().or(Err("has too large a count"))?),
        None => (text, 1),
    };
    let quoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    Ok((quoted.map_or_else(|| name.to_owned(), |name| name.replace("\"\"", "\"")), count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_as_people_type_it() {
        let expected = Ok(vec![("Rope".to_owned(), 2), ("Torch".to_owned(), 1)]);
        for text in ["Rope*2; Torch", " Rope * 2 ;Torch;", "Rope*2\nTorch*1", "\"Rope\"*2; none; Torch"] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn any_name_comes_back() {
        let entries = [("a;b", 1), ("Star*2", 1), ("6\" nail", 3), ("\"", 1), ("None", 1), ("-", 2), ("Rope", 9)];
        assert_eq!(read(&write(entries)).unwrap(), entries.map(|(name, count)| (name.to_owned(), count)));
    }
}
