//! From a request to a use case's arguments, and from its result to a response.

pub mod body;
mod call;
pub mod client;
pub mod etag;
pub mod fallback;
pub mod head;
pub mod metrics;
pub mod observe;
pub mod paging;
pub mod problem;
pub mod rate;
pub mod repeat;
mod reply;
pub mod who;

pub use call::Call;
pub use reply::Reply;

pub type Outcome = Result<actix_web::HttpResponse, problem::Problem>;
