//! Small value types that several parts of the game share.

use std::{collections::BTreeSet, fmt, ops::Deref};

use serde::{Deserialize, Serialize, Serializer};

/// The largest integer that every JSON client reads exactly.
pub const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

pub const MAX_AMOUNT: i64 = 1_000_000_000_000;

/// An amount of money that a client may send.
pub type Amount = Bounded<0, MAX_AMOUNT>;

/// Declares an enum whose values have one spelling in JSON, SQL and messages, and are read in any letter case.
macro_rules! word_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $word:tt),+ $(,)? }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(utoipa::ToSchema)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$about])* #[serde(rename = $word)] $variant),+
        }

        impl $crate::domain::types::value::Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::domain::types::value::Word::as_str(*self))
            }
        }
    };
}
pub(crate) use word_enum;

pub trait Word: Copy + 'static {
    const ALL: &'static [Self];

    fn as_str(self) -> &'static str;

    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        Self::ALL.iter().copied().find(|word| word.as_str().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let words: Vec<_> = Self::ALL.iter().map(|word| word.as_str()).collect();
            format!("must be one of {}", words.join(", "))
        })
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounded<const MIN: i64, const MAX: i64>(i64);

impl<const MIN: i64, const MAX: i64> Bounded<MIN, MAX> {
    pub const LEAST: Self = Self(MIN);
    pub const GREATEST: i64 = MAX;

    pub fn new(number: i64) -> Result<Self, String> {
        within(number, MIN, MAX).map(Self)
    }

    pub fn get(self) -> i64 {
        self.0
    }
}

pub fn within(number: i64, min: i64, max: i64) -> Result<i64, String> {
    if (min..=max).contains(&number) { Ok(number) } else { Err(format!("must be from {min} to {max}")) }
}

/// A flag that is off when it is left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct OptionalFlag(pub bool);

/// A list of up to `MAX` values.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AtMost<T, const MAX: usize>(Vec<T>);

impl<T, const MAX: usize> AtMost<T, MAX> {
    pub fn new(values: Vec<T>) -> Result<Self, String> {
        if values.len() <= MAX { Ok(Self(values)) } else { Err(format!("must have at most {MAX} entries")) }
    }
}

impl<T, const MAX: usize> Default for AtMost<T, MAX> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const MAX: usize> Deref for AtMost<T, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// The index of the first value that repeats an earlier one.
pub fn first_repeat<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<usize> {
    let mut seen = BTreeSet::new();
    values.into_iter().position(|value| !seen.insert(value))
}

/// A slice's length as an `i64`.
pub fn count<T>(items: &[T]) -> i64 {
    items.len().try_into().unwrap_or(i64::MAX)
}

/// A non-negative number with one decimal, kept exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Tenths(pub i64);

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

impl Serialize for Tenths {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // One correctly rounded division gives the float whose shortest form is the decimal itself.
        serializer.serialize_f64(self.0 as f64 / 10.0)
    }
}

/// One field of an edit. A field that may be cleared is a `Change<Option<T>>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Change<T> {
    #[default]
    Keep,
    Set(T),
}

impl<T> Change<T> {
    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Keep => None,
            Self::Set(value) => Some(value),
        }
    }

    pub fn is_kept(&self) -> bool {
        self.value().is_none()
    }

    pub fn apply(&self, field: &mut T)
    where
        T: Clone,
    {
        if let Self::Set(value) = self {
            field.clone_from(value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tenths_print_with_one_exact_decimal() {
        for (tenths, text) in [(0, "0.0"), (72, "7.2"), (120, "12.0"), (23_999_976, "2399997.6")] {
            assert_eq!(Tenths(tenths).to_string(), text);
            assert_eq!(serde_json::to_string(&Tenths(tenths)).unwrap(), text);
        }
    }
}
