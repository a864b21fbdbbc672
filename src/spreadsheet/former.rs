//! Rows whose hunter, quest or item has since been deleted or renamed. By default none is created again.

use std::{collections::HashMap, fmt::Display};

use super::{Row, problem::option_hint, report::WarningCode};
use crate::domain::types::{ids::ItemId, value::word_enum};

word_enum! {
    /// What an import does with the row of something that was deleted from the guild.
    #[derive(Default)]
    DeletedRows { #[default] Skip = "skip", Recreate = "recreate" }
}

/// Which item last had each of the keys in a sheet. It may be deleted, and another may have the key now.
#[derive(Debug, Default)]
pub struct FormerItems {
    pub by_name_key: HashMap<String, ItemId>,
    pub by_external_id: HashMap<String, ItemId>,
}

impl FormerItems {
    pub fn ids(&self) -> impl Iterator<Item = ItemId> {
        self.by_name_key.values().chain(self.by_external_id.values()).copied()
    }
}

/// `now` is what `key` has become, unless its owner was deleted.
pub fn warn_skipped(row: &Row, field: &'static str, key: impl Display, now: Option<impl Display>) {
    let fate = now.map_or_else(|| "was deleted from this guild".to_owned(), |now| format!("has become {now}"));
    let hint = option_hint("deleted=recreate");
    row.warn(WarningCode::RowIgnored, field, format!("This row is not imported: {key} {fate}{hint}."));
}
