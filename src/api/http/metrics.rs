//! Prometheus metrics.

use std::time::Duration;

use actix_web::{
    HttpRequest,
    http::{Method, StatusCode},
};
use prometheus_client::{
    encoding::{EncodeLabelSet, text},
    metrics::{
        counter::Counter,
        family::Family,
        gauge::{ConstGauge, Gauge},
        histogram::Histogram,
    },
    registry::Registry,
};

use crate::{
    runtime::backups::BackupStatus,
    service::{Error, Result},
};

const SECONDS: [f64; 10] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0];

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Labels {
    method: &'static str,
    route: String,
    status: u16,
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    durations: Family<Labels, Histogram>,
    streams: Gauge,
    waiting: Gauge,
    database_up: Gauge,
}

/// The values that are measured when the metrics are read.
pub struct Gauges {
    pub streams: usize,
    pub waiting: usize,
    pub is_database_up: bool,
    pub backups: BackupStatus,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("guildhall"),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            streams: Gauge::default(),
            waiting: Gauge::default(),
            database_up: Gauge::default(),
        };
        let Self { registry, requests, durations, streams, waiting, database_up } = &mut metrics;
        registry.register("http_requests", "Requests answered", requests.clone());
        registry.register("http_request_duration_seconds", "Time to the start of the answer", durations.clone());
        registry.register("event_streams", "Open event streams", streams.clone());
        registry.register("requests_waiting", "Requests waiting for a database connection", waiting.clone());
        registry.register("database_up", "1 while the database answers and takes writes", database_up.clone());
        metrics
    }
}

impl Metrics {
    /// Labels come from fixed sets, so that no client can make them grow.
    pub fn count(&self, request: &HttpRequest, status: StatusCode, elapsed: Duration) {
        let method = match *request.method() {
            Method::GET => "GET",
            Method::POST => "POST",
            Method::PUT => "PUT",
            Method::PATCH => "PATCH",
            Method::DELETE => "DELETE",
            _ => "other",
        };
        let labels = Labels {
            method,
            route: request.match_pattern().unwrap_or_else(|| "other".into()),
            status: status.as_u16(),
        };
        self.requests.get_or_create(&labels).inc();
        self.durations.get_or_create(&labels).observe(elapsed.as_secs_f64());
    }

    pub fn render(&self, now: Gauges) -> Result<String> {
        self.streams.set(now.streams.try_into().unwrap_or(i64::MAX));
        self.waiting.set(now.waiting.try_into().unwrap_or(i64::MAX));
        self.database_up.set(now.is_database_up.into());
        let mut rendered = String::new();
        text::encode_registry(&mut rendered, &self.registry).map_err(Error::internal)?;
        text::encode(&mut rendered, &backup_metrics(now.backups)).map_err(Error::internal)?;
        Ok(rendered)
    }
}

/// None while backups are off, so that no alert fires for them.
fn backup_metrics(status: BackupStatus) -> Registry {
    let mut registry = Registry::with_prefix("guildhall_backup");
    if status.is_enabled {
        let last_success = ConstGauge::new(status.last_success_at.map_or(0, |time| time.timestamp()));
        registry.register("last_success_timestamp_seconds", "When the newest backup was taken, or 0", last_success);
        registry.register("failing", "1 if the latest attempt failed", ConstGauge::new(i64::from(status.is_failing)));
    }
    registry
}
