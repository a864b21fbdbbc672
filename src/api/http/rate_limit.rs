//! The operator's limit on requests a second, for each user and each API key.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use actix_web::{HttpMessage, HttpRequest};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::{
    domain::error::Code,
    service::{Result, auth::access::Credentials, fairness::Member},
};

const CLEANUP_INTERVAL: Duration = Duration::from_secs(60);

pub struct RateLimit {
    a_second: NonZeroU32,
    limiter: DefaultKeyedRateLimiter<Member>,
}

/// Marks a request, since one that waits is authorized more than once.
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

    /// Runs for ever, and drops the counters of idle senders.
    pub async fn forget_idle(self: Arc<Self>) {
        loop {
            tokio::time::sleep(CLEANUP_INTERVAL).await;
            self.limiter.retain_recent();
        }
    }
}
