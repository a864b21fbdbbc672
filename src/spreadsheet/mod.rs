//! Spreadsheet files: reading them however they were saved, working out what an import changes, and writing exports.
//! Nothing here knows of HTTP or the database.

pub mod cells;
mod column;
mod column_options;
pub mod export;
pub mod format;
pub mod former;
mod header;
pub mod hunters;
mod item_links;
pub mod items;
pub mod listings;
mod outline;
mod problem;
pub mod profile;
pub mod progress;
pub mod quests;
pub mod report;
mod row;
pub mod sample;
mod skipped;
mod table;
#[cfg(test)]
mod tests;

pub use self::column_options::{Defaults, Mapping};
pub use self::format::content::Content;
pub use self::format::csv_writer::Writer;
pub use self::header::Fit;
pub use self::outline::{Heading, Outline};
pub use self::problem::{Problem, Problems};
pub use self::row::Row;
pub use self::table::{Layout, MAX_BYTES, MAX_ROWS, Table};

/// Why a file was refused.
#[derive(Debug)]
pub enum Rejection {
    /// With a sentence that names the limit.
    TooLarge(String),
    Problems(Problems),
}

impl Rejection {
    fn too_many_rows() -> Self {
        Self::TooLarge(format!("A sheet can have {MAX_ROWS} rows at most. Split it."))
    }
}

impl<T: Into<Problems>> From<T> for Rejection {
    fn from(problems: T) -> Self {
        Self::Problems(problems.into())
    }
}
