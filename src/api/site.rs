//! What lives outside the API: the web app, Swagger UI, the OpenAPI document, health checks and metrics.

use std::{collections::HashSet, sync::LazyLock};

use actix_web::{
    FromRequest, Handler, HttpRequest, HttpResponse, Resource, Responder,
    http::header,
    web::{self, Bytes, Data, Redirect, ServiceConfig},
};
use rust_embed::Embed;
use serde_json::json;
use utoipa_swagger_ui::SwaggerUi;

use super::{
    http::{
        ApiResult, Call,
        authenticate::Operator,
        client, etag,
        fallback::{method_not_allowed, nothing_here},
        metrics::Gauges,
    },
    openapi::LazyDocument,
    state::State,
};
use crate::service::fairness::Group;

#[derive(Embed)]
#[folder = "src/web"]
struct WebApp;

/// A debug build reads files from the disk, so a path is checked against this list first.
static WEB_FILES: LazyLock<HashSet<String>> = LazyLock::new(|| WebApp::iter().map(String::from).collect());

const SWAGGER_PAGE: &str = "swagger.html";

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(readable("/", |request| async move { web_file(&request, "index.html") }))
        .service(readable("/app/{path:.*}", |request: HttpRequest| async move {
            web_file(&request, request.match_info().query("path"))
        }))
        .service(readable("/healthz", || async { web::Json(json!({"status": "ok"})) }))
        .service(readable("/readyz", ready))
        .service(readable("/metrics", metrics))
        .service(readable("/openapi.json", openapi))
        .service(readable("/docs", || async { Redirect::to("/docs/") }))
        .service(readable("/docs/{_:(index.html)?}", |request| async move { web_file(&request, SWAGGER_PAGE) }))
        .service(SwaggerUi::new("/docs/{_:.*}"))
        // Swagger UI's own route passes over any method but GET.
        .service(web::resource("/docs/{_:.*}").to(|| async { ApiResult::Err(method_not_allowed("GET, HEAD".into())) }));
}

fn readable<F, Args>(path: &str, handler: F) -> Resource
where
    F: Handler<Args, Output: Responder + 'static>,
    Args: FromRequest + 'static,
{
    web::resource(path)
        .route(web::get().to(handler))
        .default_service(web::to(|| async { ApiResult::Err(method_not_allowed("GET, HEAD".into())) }))
}

fn web_file(request: &HttpRequest, path: &str) -> ApiResult {
    let file = WEB_FILES.contains(path).then(|| WebApp::get(path)).flatten().ok_or_else(nothing_here)?;
    let etag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let unchanged = etag::is_known(request, &etag);
    // Swagger UI styles its elements in place.
    let policy = match path {
        SWAGGER_PAGE => CONTENT_SECURITY_POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'"),
        _ => CONTENT_SECURITY_POLICY.to_owned(),
    };
    let mut response = if unchanged { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response
        .insert_header((header::ETAG, etag))
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .insert_header((header::CONTENT_SECURITY_POLICY, policy))
        .insert_header((header::REFERRER_POLICY, "no-referrer"));
    if unchanged {
        return Ok(response.finish());
    }
    let media_type = match file.metadata.mimetype() {
        text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
        other => other.to_owned(),
    };
    Ok(response.content_type(media_type).body(file.data.into_owned()))
}

async fn ready(request: HttpRequest, state: Data<State>) -> ApiResult {
    let context = state.context.clone();
    let fairness_key = client::anonymous_key(&request, &state).within(Group::Server);
    state
        .database
        .run(fairness_key, move |db| context.auth_cache.refresh(db).and_then(|()| context.health.check()))
        .await?;
    Ok(HttpResponse::Ok().json(json!({"status": "ready"})))
}

async fn metrics(call: Call<Operator>) -> ApiResult {
    let state = &call.state;
    let text = state.metrics.render(Gauges {
        backups: state.backups.status(),
        streams: state.feed.streams(),
        waiting: state.database.waiting() + state.batcher.waiting(),
        is_database_up: state.context.auth_cache.was_read_lately() && state.context.health.check().is_ok(),
    })?;
    Ok(HttpResponse::Ok().content_type("application/openmetrics-text; version=1.0.0; charset=utf-8").body(text))
}

async fn openapi(document: Data<LazyDocument>) -> ApiResult {
    Ok(HttpResponse::Ok().content_type("application/json").body(Bytes::clone(&document.get()?.json)))
}
