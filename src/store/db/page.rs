//! Keyset paging.

use crate::domain::types::value::word_enum;

word_enum! {
    /// Oldest or newest first.
    #[derive(Default)]
    #[schema(as = EventOrder)]
    Order { #[default] Asc = "asc", Desc = "desc" }
}

/// A row's place in a list: what the list is sorted by, if not by id alone, and then its id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub score: i64,
    pub id: i64,
}

impl Key {
    pub fn id(id: i64) -> Self {
        Self { score: 0, id }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    pub limit: u16,
    pub after: Option<Key>,
}

impl Window {
    pub const DEFAULT: Self = Self { limit: 20, after: None };

    /// One row more than the page, which tells whether another page follows.
    pub fn rows(self) -> i64 {
        i64::from(self.limit) + 1
    }

    /// For a list that runs from the oldest.
    pub fn after_id(self) -> i64 {
        self.after.map_or(0, |key| key.id)
    }

    /// For a list that runs from the newest.
    pub fn before_id(self) -> i64 {
        self.after.map_or(i64::MAX, |key| key.id)
    }

    /// For a list that runs either way: its ids lie strictly between these.
    pub fn between(self, order: Order) -> (i64, i64) {
        match order {
            Order::Asc => (self.after_id(), i64::MAX),
            Order::Desc => (0, self.before_id()),
        }
    }

    /// For a list that runs from the highest score.
    pub fn below_score(self) -> i64 {
        self.after.map_or(i64::MAX, |key| key.score)
    }

    pub fn page<T>(self, mut items: Vec<T>, key: impl Fn(&T) -> Key) -> Page<T> {
        let more = items.len() > usize::from(self.limit);
        items.truncate(self.limit.into());
        Page { next: items.last().filter(|_| more).map(key), items }
    }
}

#[derive(Debug, Clone)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub next: Option<Key>,
}

impl<T> Page<T> {
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(change).collect(), next: self.next }
    }
}
