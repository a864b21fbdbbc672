//! The cells of a character's profile fields.

use crate::{
    domain::{
        guild::rulebook::{FieldKind, Rules},
        people::{character::FieldChanges, hunter::Profile},
        types::text::FieldText,
    },
    spreadsheet::{Row, profile},
};

/// A blank cell keeps the value, since its player may have filled it in after the sheet was made.
pub fn changes(row: &Row, kept: Option<&Profile>, rules: &Rules) -> FieldChanges {
    let changes = profile::columns(rules).filter_map(|(column, field)| {
        let text = row.text::<FieldText>(column).value()?;
        if kept.and_then(|profile| profile.fields.get(&field.key)) == Some(text.as_str()) {
            return None;
        }
        let value = match field.kind {
            FieldKind::Text => text.into(),
            FieldKind::Link | FieldKind::Choice => row.parsed(column, |text| field.parse(text)).value()?,
        };
        Some((field.key.clone(), Some(value)))
    });
    FieldChanges(changes.collect())
}
