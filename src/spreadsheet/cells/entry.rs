//! What a row says of one field.

use crate::domain::types::value::Change;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry<T> {
    NoColumn,
    Blank,
    Bad,
    Set(T),
}

impl<T> Entry<T> {
    pub fn value(self) -> Option<T> {
        if let Self::Set(value) = self { Some(value) } else { None }
    }

    /// For a field that a blank cell clears.
    pub fn or_none(self) -> Change<Option<T>> {
        match self {
            Self::NoColumn | Self::Bad => Change::Keep,
            other => Change::Set(other.value()),
        }
    }

    pub fn or(self, default: T) -> Change<T> {
        match self {
            Self::NoColumn | Self::Bad => Change::Keep,
            other => Change::Set(other.value().unwrap_or(default)),
        }
    }
}
