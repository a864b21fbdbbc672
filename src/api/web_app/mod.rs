//! Serves the web app. A page names its files by a hash of their content, so browsers keep them for good and still
//! get an upgrade on the next load.

mod bundle;

use std::{
    collections::BTreeMap,
    io::Write,
    sync::{Arc, OnceLock},
};

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    http::header::{self, AcceptEncoding, Encoding},
    web::{self, Bytes},
};
use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use parking_lot::Mutex;
use rust_embed::Embed;
use sha2::{Digest, Sha256};

use self::bundle::Sources;
use super::http::{ApiResult, etag, fallback::nothing_here, problem::Problem};
use crate::service::Error;

#[derive(Embed)]
#[folder = "src/web"]
struct Folder;

/// The app imports the client by a path that leads out of its own folder, and ends in this prefix.
#[derive(Embed)]
#[folder = "clients/javascript/src"]
#[prefix = "clients/javascript/src/"]
struct Client;

pub const APP_PAGE: &str = "index.html";
pub const SWAGGER_PAGE: &str = "swagger.html";
const SWAGGER_SCRIPT: &str = "swagger.js";

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

static CURRENT: Mutex<Option<Arc<Build>>> = Mutex::new(None);

/// The app as it is served.
struct Build {
    hash: String,
    files: BTreeMap<String, File>,
    /// Of what it was built from.
    source_hashes: Vec<(String, [u8; 32])>,
}

struct File {
    media_type: String,
    plain: Bytes,
    gzipped: OnceLock<Option<Bytes>>,
}

pub async fn page(request: HttpRequest, name: &str) -> ApiResult {
    // A debug build reads the folder from the disk, and shows an edit on the next load.
    let build = current(cfg!(debug_assertions)).await?;
    respond(&request, &build, name, "no-cache")
}

pub async fn file(request: HttpRequest) -> ApiResult {
    let build = current(false).await?;
    // Another version's address must never be cached with this version's content.
    if request.match_info().query("hash") != build.hash {
        return Err(nothing_here());
    }
    respond(&request, &build, request.match_info().query("path"), "public, max-age=31536000, immutable")
}

async fn current(may_have_changed: bool) -> Result<Arc<Build>, Problem> {
    let known = CURRENT.lock().clone();
    if !may_have_changed && let Some(build) = known {
        return Ok(build);
    }
    let built = web::block(move || build(known)).await.map_err(anyhow::Error::from).and_then(|built| built);
    let build = built.map_err(|error| Error::internal(format_args!("{error:#}")))?;
    *CURRENT.lock() = Some(build.clone());
    Ok(build)
}

fn build(previous: Option<Arc<Build>>) -> Result<Arc<Build>> {
    let file = |path: &str| Folder::get(path).or_else(|| Client::get(path));
    let embedded: BTreeMap<_, _> = Folder::iter()
        .chain(Client::iter())
        .filter_map(|path| file(&path).map(|file| (path.into_owned(), file)))
        .collect();
    let source_hashes = Vec::from_iter(embedded.iter().map(|(path, file)| (path.clone(), file.metadata.sha256_hash())));
    if let Some(previous) = previous.filter(|previous| previous.source_hashes == source_hashes) {
        return Ok(previous);
    }

    let sources: Sources = embedded.iter().map(|(path, file)| (path.clone(), file.data.to_vec())).collect();
    let mut outputs = Sources::new();
    for (path, bytes) in &sources {
        if path.ends_with(".css") {
            outputs.insert(path.clone(), bundle::style_sheet(&sources, path)?.into_bytes());
        } else if !path.ends_with(".js") || path == SWAGGER_SCRIPT {
            outputs.insert(path.clone(), bytes.clone());
        }
    }
    outputs.extend(bundle::scripts(&sources)?.into_iter().map(|(path, text)| (path, text.into_bytes())));

    let digest =
        outputs.iter().fold(Sha256::new(), |digest, (path, bytes)| digest.chain_update(path).chain_update(bytes));
    let hash = hex::encode(digest.finalize().split_at(8).0);
    let mut files = BTreeMap::new();
    for (path, mut bytes) in outputs {
        if path.ends_with(".js") || path.ends_with(".html") {
            bytes = String::from_utf8(bytes)?.replace("\"/app/", &format!("\"/app/{hash}/")).into_bytes();
        }
        // Only a joined script can lack a source of the same name.
        let media_type = match embedded.get(&path).map_or("text/javascript", |file| file.metadata.mimetype()) {
            text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
            other => other.to_owned(),
        };
        files.insert(path, File { media_type, plain: bytes.into(), gzipped: OnceLock::new() });
    }
    Ok(Arc::new(Build { hash, files, source_hashes }))
}

fn respond(request: &HttpRequest, build: &Build, path: &str, cache_control: &'static str) -> ApiResult {
    let file = build.files.get(path).ok_or_else(nothing_here)?;
    // Weak, since it stands for both encodings.
    let etag = format!("W/\"{}\"", build.hash);
    let unchanged = etag::is_known(request, &etag);
    // Swagger UI styles its elements in place.
    let policy = match path {
        SWAGGER_PAGE => CONTENT_SECURITY_POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'"),
        _ => CONTENT_SECURITY_POLICY.to_owned(),
    };
    let mut response = if unchanged { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response
        .insert_header((header::ETAG, etag))
        .insert_header((header::CACHE_CONTROL, cache_control))
        .insert_header((header::VARY, "Accept-Encoding"))
        .insert_header((header::CONTENT_SECURITY_POLICY, policy))
        .insert_header((header::REFERRER_POLICY, "no-referrer"));
    if unchanged {
        return Ok(response.finish());
    }
    response.content_type(file.media_type.as_str());
    Ok(match accepts_gzip(request).then(|| file.gzipped()).flatten() {
        Some(gzipped) => response.insert_header((header::CONTENT_ENCODING, "gzip")).body(gzipped),
        None => response.body(file.plain.clone()),
    })
}

fn accepts_gzip(request: &HttpRequest) -> bool {
    let offered = [Encoding::gzip(), Encoding::identity()];
    request.get_header::<AcceptEncoding>().and_then(|accepted| accepted.negotiate(offered.iter()))
        == Some(Encoding::gzip())
}

impl File {
    /// `None` for a font, which is compressed already.
    fn gzipped(&self) -> Option<Bytes> {
        let compress = || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&self.plain).and_then(|()| encoder.finish()).ok().map(Bytes::from)
        };
        self.gzipped.get_or_init(|| if self.media_type.starts_with("font/") { None } else { compress() }).clone()
    }
}
