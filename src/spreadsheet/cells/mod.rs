//! What the text of a cell means.

pub mod cell;
pub mod date_time;
pub mod entry;
pub mod escape;
pub mod list;
pub mod money;
pub mod notation;
pub mod number;
