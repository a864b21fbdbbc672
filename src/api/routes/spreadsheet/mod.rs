//! Imports and exports.

mod export;
mod import;

use super::Routes;
use crate::api::http::download::download;

const CSV: &str = "text/csv; charset=utf-8";
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

pub fn routes(config: &mut Routes) {
    import::routes(config);
    export::routes(config);
}
