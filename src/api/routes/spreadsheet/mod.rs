//! Imports and exports.

mod export;
mod import;

use actix_web::{
    HttpResponse, HttpResponseBuilder,
    http::header::{CACHE_CONTROL, ContentDisposition},
};

const CSV: &str = "text/csv; charset=utf-8";
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

use super::Routes;

pub fn routes(config: &mut Routes) {
    import::routes(config);
    export::routes(config);
}

fn download(media_type: &str, file_name: String) -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type(media_type).insert_header(ContentDisposition::attachment(file_name));
    response.insert_header((CACHE_CONTROL, "no-store"));
    response
}
