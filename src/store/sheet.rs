//! Bulk reads and writes for spreadsheets.
