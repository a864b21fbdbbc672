//! The operator's limit on requests a second, for each user and each API key.

use std::num::NonZeroU32;

use actix_web::{HttpMessage, HttpRequest};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::{
    domain::error::Code,
    service::{Result, auth::access::Credentials, fairness::Member},
};

pub struct RateLimit {
    a_second: NonZeroU32,
    limiter: DefaultKeyedRateLimiter<Member>,
}

/// Marks a request, since one that waits is admitted more than once.
struct Counted;

impl RateLimit {
    pub fn new(a_second: NonZeroU32) -> Self {
        Self { a_second, limiter: RateLimiter::keyed(Quota::per_second(a_second)) }
    }

    pub(super) fn count(&self, request: &HttpRequest, credentials: &Credentials) -> Result<()> {
        if request.extensions_mut().insert(Counted).is_some()
            || self.limiter.check_key(&credentials.fairness_key().member).is_ok()
        {
            return Ok(());
        }
        let detail = format!("Too many requests: this server takes {} a second from each user or key.", self.a_second);
        Err(Code::RateLimited.because(detail).into())
    }

    pub fn forget_idle(&self) {
        self.limiter.retain_recent();
    }
}
