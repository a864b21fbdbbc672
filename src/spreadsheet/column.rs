//! Which column a heading names.

use unicode_normalization::UnicodeNormalization;

use super::{Layout, cells::money, problem::is_name, profile};
use crate::domain::guild::rulebook::{ProfileField, Rules};

pub const LONGEST_HEADING: usize = 120;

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
        let of_shop = || {
            let is_short = ["price", "stock"].iter().any(|start| heading.starts_with(start));
            is_short.then(|| Self::headed(&format!("shop{heading}"), index, layout, rules)).flatten()
        };
        by_name()
            .or_else(|| layout.money.iter().find_map(with_unit))
            .or_else(in_own_words)
            .or_else(of_characters)
            .or_else(|| of_shop().filter(|column| column.field.starts_with("shop_")))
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

pub(super) fn is_same(one: &str, other: &str) -> bool {
    one == other || Some(bare(one)).is_some_and(|one| !one.is_empty() && one == bare(other))
}

fn is_spelled(field: &str, bare_heading: &str) -> bool {
    field.chars().filter(|&c| c != '_').eq(bare_heading.chars())
}

/// Without case, spaces or punctuation.
pub(super) fn bare(heading: &str) -> String {
    heading.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
