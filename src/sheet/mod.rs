//! Spreadsheet files: reading them however they were saved, working out what an import changes, and writing exports.
//! Nothing here knows of HTTP or the database.

mod encoding;
pub mod export;
mod guard;
mod header;
mod money;
mod number;
mod problem;
pub mod quests;
mod record;
pub mod roster;
mod row;
mod table;
#[cfg(test)]
mod tests;
mod write;

pub use encoding::decode;
pub use problem::{Problem, Problems};
pub use row::Row;
pub use table::{Layout, MOST_BYTES, MOST_ROWS, Table};

/// Why a file is not imported.
#[derive(Debug)]
pub enum Rejection {
    TooManyRows,
    Problems(Problems),
}

impl<T: Into<Problems>> From<T> for Rejection {
    fn from(problems: T) -> Self {
        Self::Problems(problems.into())
    }
}
