//! Imports and exports.

mod export;
mod import;

use std::time::Duration;

use actix_web::{
    HttpResponse, HttpResponseBuilder,
    http::header::{CACHE_CONTROL, ContentDisposition},
};
use utoipa_actix_web::service_config::ServiceConfig;

use super::gate::{Gate, Turn};
use crate::service::{Error, Result};

const CSV: &str = "text/csv; charset=utf-8";
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const PATIENCE: Duration = Duration::from_secs(60);

pub fn routes(config: &mut ServiceConfig) {
    import::routes(config);
    export::routes(config);
}

async fn turn_at(gate: &Gate) -> Result<Turn> {
    tokio::time::timeout(PATIENCE, gate.enter()).await.map_err(|_| Error::Busy)?
}

fn download(media_type: &str, file_name: String) -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type(media_type).insert_header(ContentDisposition::attachment(file_name));
    response.insert_header((CACHE_CONTROL, "no-store"));
    response
}
