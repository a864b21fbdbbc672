//! Responses that are saved as files.

use std::{
    fs::File,
    io::{Read, Seek},
};

use actix_web::{
    HttpResponse, HttpResponseBuilder,
    body::SizedStream,
    http::header::{CACHE_CONTROL, ContentDisposition},
    web::Bytes,
};
use futures_util::stream;
use utoipa::ToSchema;

use crate::{
    runtime::fair_queue::blocking,
    service::{Error, Result},
};

const CHUNK_BYTES: u64 = 256 << 10;

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes an answer")]
pub struct Binary(Vec<u8>);

pub fn download(media_type: &str, file_name: String) -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type(media_type).insert_header(ContentDisposition::attachment(file_name));
    response.insert_header((CACHE_CONTROL, "no-store"));
    response
}

/// Sends a whole temporary file, a chunk at a time.
pub fn download_file(media_type: &str, file_name: String, mut file: File) -> Result<HttpResponse> {
    let length = file.rewind().and_then(|()| file.metadata()).map_err(Error::internal)?.len();
    let chunks = stream::try_unfold(file, |file| {
        blocking(move || {
            let mut chunk = Vec::new();
            (&file).take(CHUNK_BYTES).read_to_end(&mut chunk).map_err(Error::internal)?;
            Ok((!chunk.is_empty()).then(|| (Bytes::from(chunk), file)))
        })
    });
    Ok(download(media_type, file_name).body(SizedStream::new(length, chunks)))
}
