//! `POST /discord/{slug}`, which Discord calls. It is no part of the API.

use actix_web::{
    HttpRequest, HttpResponse,
    web::{self, Data, ServiceConfig},
};
use tokio::time::Instant;

use super::{
    http::{ApiResult, body, client, fallback::method_not_allowed},
    state::State,
};
use crate::discord::SignedRequest;

/// An interaction may include a whole message.
const MAX_BYTES: usize = 256 * 1024;

pub fn routes(config: &mut ServiceConfig) {
    let other_methods = web::to(|| async { ApiResult::Err(method_not_allowed("POST".into())) });
    config.service(web::resource("/discord/{slug}").route(web::post().to(interact)).default_service(other_methods));
}

async fn interact(request: HttpRequest, payload: web::Payload, state: Data<State>) -> ApiResult {
    let received_at = Instant::now();
    let body = body::read(&request, payload.into_inner(), MAX_BYTES).await?;
    let header = |name: &str| request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let signed = SignedRequest {
        slug: request.match_info().query("slug"),
        signature: header("X-Signature-Ed25519"),
        timestamp: header("X-Signature-Timestamp"),
        body: &body,
        received_at,
        fairness_key: client::anonymous_key(&request, &state),
    };
    Ok(HttpResponse::Ok().json(state.discord.clone().answer(signed).await?))
}
