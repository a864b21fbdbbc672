//! The `columns` and `defaults` options of an import.

use std::mem::take;

use super::{
    Layout, Problem,
    column::{Column, is_same},
    problem::excerpt,
};
use crate::domain::guild::rulebook::Rules;

const MAX_MAPPED: usize = 256;

/// Headings, and the columns that they are to be read as; none for one that is not to be read.
#[derive(Debug, Default)]
pub struct Mapping(Vec<(String, Option<Column>)>);

impl Mapping {
    /// Reads `Player:username,Character:name`.
    pub fn parse(text: &str, layout: &Layout, rules: &Rules) -> Result<Self, Problem> {
        let refuse = |message: String| Problem::in_option("columns", message);
        let mut mapping = Self::default();
        for (heading, target) in pairs(text) {
            let form = || refuse(format!("has \"{}\" alone: write pairs like Player:username", excerpt(&heading)));
            let target = target.ok_or_else(form)?;
            let column = Column::headed(&target, 0, layout, rules);
            if column.is_none() && !target.is_empty() {
                let target = excerpt(&target);
                let known = layout.columns(rules).join(", ");
                return Err(refuse(format!("names \"{target}\", which is no column of this sheet (known: {known})")));
            }
            if mapping.get(&heading).is_some() {
                return Err(refuse(format!("names the heading \"{}\" twice", excerpt(&heading))));
            }
            if mapping.0.len() == MAX_MAPPED {
                return Err(refuse(format!("must name at most {MAX_MAPPED} headings")));
            }
            mapping.0.push((heading, column));
        }
        Ok(mapping)
    }

    pub(super) fn get(&self, heading: &str) -> Option<Option<Column>> {
        self.0.iter().find(|(known, _)| is_same(known, heading)).map(|(_, column)| *column)
    }

    /// The first heading that is none of these.
    pub(super) fn first_not_in(&self, headings: &[String]) -> Option<&str> {
        let mut mapped = self.0.iter().map(|(heading, _)| heading.as_str());
        mapped.find(|mapped| !headings.iter().any(|heading| is_same(mapped, heading)))
    }
}

/// The cells that a new row gets where it has none.
#[derive(Debug, Default)]
pub struct Defaults(pub(super) Vec<(Column, String)>);

impl Defaults {
    /// Reads `rank:tier1,sign_up_seats:4`.
    pub fn parse(text: &str, layout: &Layout, rules: &Rules) -> Result<Self, Problem> {
        let mut defaults = Self::default();
        for (before, last) in pairs(text) {
            // A value may have colons, as a time does.
            let pair = last.map_or(before.clone(), |last| format!("{before}:{last}"));
            let (name, value) = pair.split_once(':').unwrap_or((&pair, ""));
            let refuse = |fault| Err(Problem::in_option("defaults", format!("names \"{}\"{fault}", excerpt(name))));
            match Column::headed(name.trim(), 0, layout, rules).filter(|column| !layout.is_read_only(column.field)) {
                None => return refuse(", which is no column of this sheet"),
                Some(column) if column.is_name() => return refuse(", which each row must have for itself"),
                Some(_) if value.trim().is_empty() => return refuse(" without a value"),
                Some(column) if defaults.0.iter().any(|(it, _)| it.field == column.field) => return refuse(" twice"),
                Some(column) => defaults.0.push((column, value.trim().to_owned())),
            }
        }
        Ok(defaults)
    }
}

/// Split at commas and colons. A backslash makes the next character plain.
fn pairs(text: &str) -> Vec<(String, Option<String>)> {
    let mut pairs = Vec::new();
    let mut heading = None::<String>;
    let mut current = String::new();
    let mut characters = text.chars();
    loop {
        match characters.next() {
            Some('\\') => current.extend(characters.next()),
            Some(':') => heading = Some(heading.map(|start| start + ":").unwrap_or_default() + &take(&mut current)),
            end @ (Some(',') | None) => {
                let last = take(&mut current).trim().to_owned();
                match heading.take() {
                    Some(heading) => pairs.push((heading.trim().to_owned(), Some(last))),
                    None if last.is_empty() => {}
                    None => pairs.push((last, None)),
                }
                if end.is_none() {
                    return pairs;
                }
            }
            Some(other) => current.push(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_split_at_commas_and_their_last_colon() {
        let pair = |heading: &str, target: &str| (heading.to_owned(), Some(target.to_owned()));
        assert_eq!(pairs(" Player : username,,Notes:,"), [pair("Player", "username"), pair("Notes", "")]);
        assert_eq!(pairs(r"Last\, first:name,Who::username"), [pair("Last, first", "name"), pair("Who:", "username")]);
        assert_eq!(pairs("Player"), [("Player".to_owned(), None)]);
    }
}
