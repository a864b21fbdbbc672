//! What play moves is kept on a known row, unless the import is told to set it.

use std::fmt::Display;

use super::{Row, problem::option_hint, report::WarningCode};
use crate::domain::types::value::word_enum;

word_enum! {
    /// What an import does where a known row differs in something that play moves.
    #[derive(Default)]
    KnownProgress { #[default] Keep = "keep", Set = "set" }
}

pub fn hint() -> String {
    option_hint("progress=set")
}

/// `has` reads on from the name, as in `has 5000 XP`.
pub fn warn_ignored(row: &Row, field: &'static str, name: impl Display, has: impl Display, said: impl Display) {
    let message = format!("{name} {has}, which is kept, though the file says {said}{}.", hint());
    row.warn(WarningCode::ProgressIgnored, field, message);
}
