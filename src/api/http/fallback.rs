//! The answer when no handler matches.

use actix_web::{HttpRequest, http::header, web::Data};

use super::{ApiResult, problem::Problem};
use crate::{api::openapi::LazyDocument, domain::error::Code};

pub async fn no_route(request: HttpRequest, document: Data<LazyDocument>) -> ApiResult {
    Err(document
        .get()?
        .methods_at(request.path())
        .map_or_else(nothing_here, |methods| method_not_allowed(methods.into())))
}

pub fn nothing_here() -> Problem {
    Code::NotFound.because("There is nothing at this path. The routes are listed at /docs/.").into()
}

pub fn method_not_allowed(methods: String) -> Problem {
    Problem::from(Code::MethodNotAllowed.because(format!("This path takes only {methods}.")))
        .with_header(header::ALLOW, methods)
}
