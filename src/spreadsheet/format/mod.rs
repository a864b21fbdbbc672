//! Reading and writing CSV, `.xlsx` and `.ods` files as rows of cells.

pub mod content;
pub mod csv_reader;
pub mod csv_writer;
pub mod encoding;
pub mod record;
pub mod workbook;
