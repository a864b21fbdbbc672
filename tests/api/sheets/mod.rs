//! Spreadsheet imports and exports.
