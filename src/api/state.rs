//! What every handler shares.

use std::sync::Arc;

use actix_web::{HttpRequest, web::Data};
use ipnet::IpNet;

use super::http::{metrics::Metrics, rate_limit::RateLimit};
use crate::{
    discord::Discord,
    runtime::{backups::Backups, batcher::Batcher, database::Database, event_stream::Feed, work_queues::WorkQueues},
    service::{Error, Result, context::AppContext},
    webhook::dispatcher::Dispatcher,
};

pub struct State {
    pub context: Arc<AppContext>,
    pub database: Arc<Database>,
    pub batcher: Batcher,
    pub queues: WorkQueues,
    pub feed: Arc<Feed>,
    pub webhook_dispatcher: Arc<Dispatcher>,
    pub discord: Arc<Discord>,
    pub backups: Backups,
    pub metrics: Metrics,
    pub operator_key_hash: Option<[u8; 32]>,
    pub trusted_proxies: Vec<IpNet>,
    pub rate_limit: Option<Arc<RateLimit>>,
    /// Without a trailing slash. Empty if the operator has given none.
    pub public_url: String,
}

impl State {
    pub fn of(request: &HttpRequest) -> Result<&Data<Self>> {
        request.app_data().ok_or_else(|| Error::internal("no state"))
    }
}
