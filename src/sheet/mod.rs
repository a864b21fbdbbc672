//! Spreadsheet files.
