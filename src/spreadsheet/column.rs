//! Mapping a heading to a column, by its text or by the `columns` option.

use std::mem::take;

use unicode_normalization::UnicodeNormalization;

use super::{
    Layout, Problem,
    cells::money,
    problem::{excerpt, is_name},
    profile,
};
use crate::domain::guild::rulebook::{ProfileField, Rules};

pub const LONGEST_HEADING: usize = 120;
const MOST_MAPPED: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column {
    pub field: &'static str,
    /// The name to report: `reward_coppers` is a spelling of the field `reward`.
    pub name: &'static str,
    pub holds: Holds,
    /// Whether the guild's own word or coin heads the column.
    pub in_own_words: bool,
    /// The coin that the heading of a money column names, in coppers.
    pub coin: Option<i64>,
    /// Whether it holds one coin's part of an amount.
    pub is_part: bool,
    /// Whether no row fills it.
    pub is_empty: bool,
    pub index: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// One line of text.
    Text,
    /// Text in which line breaks are kept.
    Lines,
    Number,
    Money,
    Moment,
    YesOrNo,
}

impl Column {
    pub fn is_name(&self) -> bool {
        is_name(self.field)
    }

    pub fn headed(heading: &str, index: usize, layout: &Layout, rules: &Rules) -> Option<Self> {
        let heading = Some(heading).filter(|heading| heading.len() <= LONGEST_HEADING).map(bare)?;
        let plain = |field, in_own_words| Self {
            field,
            name: field,
            holds: (layout.holds)(field),
            in_own_words,
            coin: None,
            is_part: false,
            is_empty: false,
            index,
        };
        let coin_named = |unit: &str| {
            money::spellings(rules).find(|(name, _)| !unit.is_empty() && bare(name) == unit).map(|(_, coppers)| coppers)
        };
        let by_name =
            || layout.fields.iter().find(|field| is_spelled(field, &heading)).map(|field| plain(field, false));
        let with_unit = |&(field, in_coppers): &(&'static str, &'static str)| {
            let unit = heading.strip_prefix(&bare(field))?;
            let named = || coin_named(unit).or_else(|| coin_named(unit.strip_prefix("in")?));
            // A lone letter after the name is a plural, not a coin: "Rewards" is not in silver.
            let coin = if unit == "coppers" { Some(1) } else { named().filter(|_| unit.len() > 1 && unit != "in") };
            let name = if coin == Some(1) { in_coppers } else { field };
            (unit == "s" || coin.is_some()).then_some(Self { name, coin, ..plain(field, false) })
        };
        let by_word = || {
            let mut words = [&rules.words.power, &rules.words.renown].into_iter().zip(layout.power_and_renown_fields);
            let (_, field) = words.find(|(word, _)| !heading.is_empty() && bare(word) == heading)?;
            Some(plain(field?, true))
        };
        let by_coin = || {
            let coppers = coin_named(&heading)?;
            Some(Self { coin: Some(coppers), is_part: true, ..plain(layout.in_coins, true) })
        };
        let in_own_words = || (!rules.is_classic()).then(|| by_word().or_else(by_coin)).flatten();
        let of_characters = || {
            rules.characters.as_ref().filter(|_| layout.has_characters && !layout.is_read_only(&heading))?;
            let spelled = |spelling: fn(&ProfileField) -> String| {
                profile::columns(rules).find(|(_, field)| !heading.is_empty() && bare(&spelling(field)) == heading)
            };
            let found = spelled(profile::by_key)
                .or_else(|| spelled(|field| field.label.clone()))
                .or_else(|| spelled(|field| field.key.clone()));
            let field = found.map(|(name, _)| name).or(match heading.as_str() {
                "player" | "playername" => Some("player"),
                "character" | "charactername" => Some("name"),
                _ => None,
            });
            Some(plain(field?, false))
        };
        by_name().or_else(|| layout.money.iter().find_map(with_unit)).or_else(in_own_words).or_else(of_characters)
    }

    /// The guild's own word or coin, if that heads the column.
    pub fn own_word<'a>(&self, rules: &'a Rules) -> Option<&'a str> {
        let word = match rules.currency.iter().find(|coin| Some(coin.coppers) == self.coin) {
            Some(coin) => &coin.plural,
            None if self.field.starts_with("renown") => &rules.words.renown,
            None => &rules.words.power,
        };
        self.in_own_words.then_some(word)
    }

    /// The key by which duplicate columns are detected.
    pub fn meaning(&self) -> (&'static str, Option<i64>) {
        (self.name, self.coin.filter(|_| self.is_part))
    }

    /// A heading that would be read as this column.
    pub fn spelled(&self, rules: &Rules) -> String {
        match (rules.currency.iter().find(|coin| Some(coin.coppers) == self.coin), self.is_part) {
            (Some(coin), true) => coin.plural.clone(),
            (Some(coin), false) if coin.coppers > 1 => format!("{}_{}", self.field, coin.plural),
            _ => profile::field_of(self.name, rules).map_or_else(|| self.name.to_owned(), profile::by_key),
        }
    }
}

impl Layout {
    pub(super) fn is_read_only(&self, heading: &str) -> bool {
        self.read_only.iter().any(|name| is_spelled(name, &bare(heading)))
    }

    /// Each profile field's label, unless that would be read as another column.
    pub(super) fn profile_headings(&self, rules: &Rules) -> Vec<String> {
        let heading = |(name, field): (&str, &ProfileField)| match Column::headed(&field.label, 0, self, rules) {
            Some(column) if column.field == name => field.label.clone(),
            _ => profile::by_key(field),
        };
        profile::columns(rules).map(heading).collect()
    }

    /// Every column that is stored, with money in each of its forms.
    pub(super) fn columns(&self, rules: &Rules) -> Vec<String> {
        let fields = self.fields.iter().filter(|field| !self.read_only.contains(field)).map(|field| field.to_string());
        let coins = || rules.currency.iter().map(|coin| &coin.plural);
        let money = self.money.iter().flat_map(|(field, _)| coins().map(move |coin| format!("{field}_{coin}")));
        let in_coppers = self.money.iter().map(|(_, name)| name.to_string());
        let mut all = Vec::new();
        let of_characters = rules.profile_fields().iter().map(profile::by_key).chain(["player".to_owned()]);
        for heading in fields.chain(of_characters).chain(money).chain(in_coppers).chain(coins().cloned()) {
            let spelled = Column::headed(&heading, 0, self, rules).map(|column| column.spelled(rules));
            all.extend(spelled.filter(|spelled| !all.contains(spelled)));
        }
        all
    }
}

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
            if mapping.0.len() == MOST_MAPPED {
                return Err(refuse(format!("must name at most {MOST_MAPPED} headings")));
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

pub(super) fn is_same(one: &str, other: &str) -> bool {
    one == other || Some(bare(one)).is_some_and(|one| !one.is_empty() && one == bare(other))
}

fn is_spelled(field: &str, bare_heading: &str) -> bool {
    field.chars().filter(|&c| c != '_').eq(bare_heading.chars())
}

/// Without case, spaces or punctuation.
fn bare(heading: &str) -> String {
    heading.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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
