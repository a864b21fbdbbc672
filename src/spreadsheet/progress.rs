//! The `progress` option. Values that change in play, such as renown and stock, are kept unless it is `set`.

use std::fmt::Display;

use super::{Row, problem::option_hint, report::WarningCode};
use crate::domain::types::value::word_enum;

word_enum! {
    /// What an import does when a known row differs in a value that changes in play.
    #[derive(Default)]
    KnownProgress { #[default] Keep = "keep", Set = "set" }
}

pub fn hint() -> String {
    option_hint("progress=set")
}

/// `has` follows the name in the message, as in `has 5000 XP`.
pub fn warn_ignored(row: &Row, field: &'static str, name: impl Display, has: impl Display, said: impl Display) {
    let message = format!("{name} {has}, which is kept, though the file says {said}{}.", hint());
    row.warn(WarningCode::ProgressIgnored, field, message);
}
