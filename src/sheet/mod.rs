//! Spreadsheet files: reading them however they were saved, working out what an import changes, and writing exports.
//! Nothing here knows of HTTP or the database.

mod cell;
mod column;
mod content;
mod encoding;
mod entry;
pub mod export;
mod guard;
mod header;
pub mod items;
mod list;
mod moment;
mod money;
mod notation;
mod number;
mod outline;
mod problem;
pub mod progress;
pub mod quests;
mod record;
pub mod report;
pub mod roster;
mod row;
pub mod sample;
mod table;
#[cfg(test)]
mod tests;
mod totals;
pub mod workbook;
mod write;

pub use column::{Defaults, Mapping};
pub use content::Content;
pub use header::Fit;
pub use outline::{Heading, Outline};
pub use problem::{Problem, Problems};
pub use row::Row;
pub use table::{Layout, MOST_BYTES, MOST_ROWS, Table};
pub use write::Writer;

/// Why a file is not imported.
#[derive(Debug)]
pub enum Rejection {
    /// With a sentence that names the limit.
    TooLarge(String),
    Problems(Problems),
}

impl Rejection {
    fn too_many_rows() -> Self {
        Self::TooLarge(format!("A sheet can have {MOST_ROWS} rows at most. Split it."))
    }
}

impl<T: Into<Problems>> From<T> for Rejection {
    fn from(problems: T) -> Self {
        Self::Problems(problems.into())
    }
}
