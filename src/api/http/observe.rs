//! What every response gets: a request id, a line in the log, a count in the metrics, and the form of a problem if it
//! is an error of the framework's.

use std::time::Instant;

use actix_web::{
    HttpResponse,
    body::{BoxBody, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    http::{
        StatusCode,
        header::{self, HeaderName, HeaderValue},
    },
    middleware::Next,
    web::Data,
};

use super::{authenticate, fallback, problem::Problem};
use crate::{api::state::State, domain::error::Code, service::Error};

/// A client chooses how long a path is, and the log's queue counts lines, not bytes.
const MAX_LOGGED_PATH: usize = 300;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub async fn observe(
    state: Data<State>,
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let started = Instant::now();
    let (id, method) = (request_id(&request), request.method().clone());
    let mut response = as_problem(next.call(request).await?.map_into_boxed_body());
    let elapsed = started.elapsed();

    let (request, status) = (response.request(), response.status());
    state.metrics.count(request, status, elapsed);
    let problem = response.response().error().and_then(|error| error.as_error::<Problem>());
    macro_rules! log {
        ($level:ident) => {
            // The query is left out, and the path is quoted, since both are the client's text.
            tracing::$level!(
                request_id = id.as_str(),
                method = method.as_str(),
                path = request.path().split_at(request.path().floor_char_boundary(MAX_LOGGED_PATH)).0,
                status = status.as_u16(),
                micros = u64::try_from(elapsed.as_micros()).unwrap_or(u64::MAX),
                code = problem.map(Problem::code),
                cause = problem.and_then(Problem::cause),
            )
        };
    }
    match status {
        StatusCode::INTERNAL_SERVER_ERROR => log!(error),
        StatusCode::SERVICE_UNAVAILABLE => log!(warn),
        _ => log!(info),
    }

    // RFC 6750: a request that offered no token is told of no error.
    let has_bad_token =
        problem.is_some_and(|problem| problem.code() == "unauthorized") && authenticate::bearer(request).is_ok();
    let headers = response.headers_mut();
    if has_bad_token {
        headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer error=\"invalid_token\""));
    }
    headers.insert(REQUEST_ID, HeaderValue::try_from(id)?);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if !headers.contains_key(header::CACHE_CONTROL) {
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    Ok(response)
}

/// The caller's own if it is plain enough to log, so that one id can follow a request through a proxy.
fn request_id(request: &ServiceRequest) -> String {
    let plain = |id: &&str| {
        (1..=64).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
    };
    let theirs = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(plain);
    theirs.map_or_else(|| hex::encode(rand::random::<[u8; 8]>()), str::to_owned)
}

fn as_problem(response: ServiceResponse<BoxBody>) -> ServiceResponse<BoxBody> {
    let status = response.status();
    if status.as_u16() < 400 || response.response().error().is_some_and(|error| error.as_error::<Problem>().is_some()) {
        return response;
    }
    let problem = match status {
        StatusCode::NOT_FOUND => fallback::nothing_here(),
        StatusCode::METHOD_NOT_ALLOWED => fallback::method_not_allowed("GET, HEAD".into()),
        // Only the CORS middleware refuses in this way.
        StatusCode::BAD_REQUEST => {
            Code::Forbidden.because("This server does not let in browsers from that origin.").into()
        }
        _ => Error::internal(format!("the framework answered {status}")).into(),
    };
    response.into_response(HttpResponse::from_error(problem))
}
