//! From a request to a use case's arguments, and from its result to a response.

pub mod authenticate;
pub mod body;
mod call;
pub mod client;
pub mod download;
pub mod etag;
pub mod fallback;
pub mod head;
pub mod idempotency;
pub mod metrics;
pub mod observe;
pub mod paging;
pub mod path;
pub mod problem;
pub mod rate_limit;
mod references;
mod reply;

pub use self::call::Call;
pub use self::reply::Reply;

pub type ApiResult = Result<actix_web::HttpResponse, problem::Problem>;
