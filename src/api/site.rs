//! What lives outside the API: the web app, Swagger UI, the OpenAPI document, health checks and metrics.

use actix_web::{
    FromRequest, Handler, HttpRequest, HttpResponse, Resource, Responder,
    web::{self, Bytes, Data, Redirect, ServiceConfig},
};
use serde_json::json;
use utoipa_swagger_ui::SwaggerUi;

use super::{
    http::{ApiResult, Call, authenticate::Operator, client, fallback::method_not_allowed, metrics::Gauges},
    openapi::LazyDocument,
    state::State,
    web_app::{self, APP_PAGE, SWAGGER_PAGE},
};
use crate::service::fairness::Group;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(readable("/", |request| web_app::page(request, APP_PAGE)))
        .service(readable("/app/{hash}/{path:.*}", web_app::file))
        .service(readable("/healthz", || async { web::Json(json!({"status": "ok"})) }))
        .service(readable("/readyz", ready))
        .service(readable("/metrics", metrics))
        .service(readable("/openapi.json", openapi))
        .service(readable("/docs", || async { Redirect::to("/docs/") }))
        .service(readable("/docs/{_:(index.html)?}", |request| web_app::page(request, SWAGGER_PAGE)))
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
