//! HEAD, wherever there is GET.

use actix_web::{
    body::{BodySize, BoxBody, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    http::Method,
    middleware::Next,
};

/// The connection still knows that it was asked for a head, and sends no body.
pub async fn answer_as_get(
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let is_head = request.method() == Method::HEAD;
    if is_head {
        request.head_mut().method = Method::GET;
    }
    // A streamed body would still be read to its end, and the event stream never ends.
    Ok(next.call(request).await?.map_body(|_, body| match body.size() {
        BodySize::Stream if is_head => actix_web::body::None::new().boxed(),
        _ => body.boxed(),
    }))
}
