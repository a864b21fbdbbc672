//! Limits, opaque cursors and the pages of lists.

use std::fmt;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::Value;

use crate::{
    api::input::{Components, Input, Reader, SchemaRef, input, schema},
    domain::types::value::{MAX_SAFE_INTEGER, within},
    service::{Key, Window},
};

/// The orders that lists have. A cursor of one is refused by the others.
pub const BY_ID: u8 = b'i';
pub const BY_SCORE: u8 = b's';
pub const BY_POSITION: u8 = b'e';

const MAX_LIMIT: i64 = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor<const ORDER: u8>(pub Key);

impl<const ORDER: u8> Cursor<ORDER> {
    pub fn parse(text: &str) -> Result<Self, String> {
        let decode = || {
            let bytes = URL_SAFE_NO_PAD.decode(text).ok()?;
            let (score, id) = bytes.strip_prefix(&[ORDER])?.split_first_chunk()?;
            let key = Key { score: i64::from_be_bytes(*score), id: i64::from_be_bytes(id.try_into().ok()?) };
            (key.score >= 0 && (0..=MAX_SAFE_INTEGER).contains(&key.id)).then_some(Self(key))
        };
        decode().ok_or_else(|| "is not a cursor that this list gave out".into())
    }
}

impl<const ORDER: u8> fmt::Display for Cursor<ORDER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Key { score, id } = self.0;
        f.write_str(&URL_SAFE_NO_PAD.encode([[ORDER].as_slice(), &score.to_be_bytes(), &id.to_be_bytes()].concat()))
    }
}

impl<const ORDER: u8> Input for Cursor<ORDER> {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.text(value, Self::parse)
    }

    fn schema(_: &mut Components) -> SchemaRef {
        schema::string().description(Some("The `next_cursor` of the page before. Cursors are opaque.")).into()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Limit(u16);

impl Input for Limit {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.integer(value, |limit| {
            u16::try_from(within(limit, 1, MAX_LIMIT)?).map(Self).map_err(|error| error.to_string())
        })
    }

    fn schema(_: &mut Components) -> SchemaRef {
        let default = Some(Window::DEFAULT.limit.into());
        schema::integer(1, MAX_LIMIT).default(default).description(Some("The most items to give.")).into()
    }
}

pub fn window<const ORDER: u8>(limit: Option<Limit>, cursor: Option<Cursor<ORDER>>) -> Window {
    Window { limit: limit.map_or(Window::DEFAULT.limit, |limit| limit.0), after: cursor.map(|cursor| cursor.0) }
}

pub fn next_cursor<const ORDER: u8>(next: Option<Key>) -> Option<String> {
    next.map(|key| Cursor::<ORDER>(key).to_string())
}

input! {
    pub struct Paging {
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

impl Paging {
    pub fn window(&self) -> Window {
        window(self.limit, self.cursor)
    }
}

/// Declares the wire type of a page of `$body`, in `$order`. With `as`, that is described as the type that follows.
macro_rules! page {
    ($name:ident, $body:ident $(as $described:ident)?, $order:ident) => {
        /// One page of a list.
        #[derive(serde::Serialize, utoipa::ToSchema)]
        pub struct $name {
            $(#[schema(value_type = Vec<$described>)])?
            items: Vec<$body>,
            /// Pass it as `cursor` for the next page. Null on the last page.
            next_cursor: Option<String>,
        }

        impl<T: Into<$body>> From<$crate::service::Page<T>> for $name {
            fn from(page: $crate::service::Page<T>) -> Self {
                use $crate::api::http::paging;
                let items = page.items.into_iter().map(Into::into).collect();
                Self { items, next_cursor: paging::next_cursor::<{ paging::$order }>(page.next) }
            }
        }
    };
}
pub(crate) use page;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::property_config;

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn a_cursor_reads_back_only_in_its_own_order(score in 0..=i64::MAX, id in 0..=MAX_SAFE_INTEGER) {
            let cursor = Cursor::<BY_SCORE>(Key { score, id });
            prop_assert_eq!(Cursor::parse(&cursor.to_string()), Ok(cursor));
            prop_assert!(Cursor::<BY_ID>::parse(&cursor.to_string()).is_err());
        }

        #[test]
        fn any_text_is_refused_or_is_a_cursor_in_range(text in ".*", bytes in proptest::collection::vec(any::<u8>(), 0..20)) {
            for text in [text, URL_SAFE_NO_PAD.encode([[BY_ID].as_slice(), &bytes].concat())] {
                if let Ok(Cursor(key)) = Cursor::<BY_ID>::parse(&text) {
                    prop_assert!(key.score >= 0 && (0..=MAX_SAFE_INTEGER).contains(&key.id));
                }
            }
        }
    }
}
