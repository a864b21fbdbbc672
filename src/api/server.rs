//! Puts the routes, middleware and chores together, and runs them until told to stop.

use std::{
    net::TcpListener,
    num::NonZeroU32,
    os::fd::AsRawFd,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use actix_cors::Cors;
use actix_web::{
    App, HttpServer,
    middleware::{Condition, from_fn},
    rt::net::TcpStream,
    web::{self, Data},
};
use ipnet::IpNet;

use super::{
    http::{fallback, head, observe, rate_limit::RateLimit},
    openapi::LazyDocument,
    routes, site,
    state::State,
};
use crate::{
    runtime::{background, connection_budget::Budget, event_stream::Socket},
    service::{DatabaseUrl, auth::secret, context::AppContext},
};

pub struct Config {
    pub database: DatabaseUrl,
    /// For requests. `Budget` adds a few.
    pub connections: u16,
    /// The most that the database lets this role have.
    pub connection_limit: usize,
    /// Requests a second for each credential.
    pub rate_limit: Option<NonZeroU32>,
    pub keep_events_days: Option<u16>,
    pub shutdown_seconds: u64,
    pub operator_key: Option<String>,
    pub is_demo: bool,
    pub cors_origins: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    pub public_url: Option<String>,
    pub webhook_allow: Vec<IpNet>,
}

/// Longer than the 60 seconds for which proxies and clients commonly keep a connection, so that they close it first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);

/// Calls `ready` once requests will be answered. After `stop`, finishes those under way and returns; it is an error
/// if that takes too long.
pub async fn serve(
    config: Config,
    listener: TcpListener,
    ready: impl FnOnce(),
    stop: impl Future<Output = ()> + Send + 'static,
) -> anyhow::Result<()> {
    let Config {
        database,
        connections,
        connection_limit,
        rate_limit,
        keep_events_days,
        shutdown_seconds,
        operator_key,
        is_demo,
        cors_origins,
        trusted_proxies,
        public_url,
        webhook_allow,
    } = config;
    let budget = Budget::fit(connections.into(), background::RESERVED_CONNECTIONS, connection_limit);
    if budget.width < usize::from(connections) {
        tracing::warn!(
            "the database allows {connection_limit} connections, so this server takes at most {}, and its pool size is {}",
            budget.total,
            budget.width
        );
    }
    let context = AppContext::new(database, budget.total)?;
    let operator_key_hash = operator_key.as_deref().map(secret::hash);
    let state = Data::new(State::new(
        context,
        budget,
        rate_limit.map(RateLimit::new),
        operator_key_hash,
        trusted_proxies,
        public_url.unwrap_or_default(),
        webhook_allow,
    ));
    background::start(&state, keep_events_days).await?;

    let document = Data::new(LazyDocument::new(is_demo));
    let (shared, closing) = (state.clone(), state.closing.clone());
    let stopping_since = Arc::new(OnceLock::new());
    let told_to_stop = stopping_since.clone();
    let server = HttpServer::new(move || {
        App::new()
            .app_data(shared.clone())
            .app_data(document.clone())
            .configure(routes::serve)
            .configure(site::routes)
            .default_service(web::to(fallback::no_route))
            .wrap(from_fn(head::answer_as_get))
            .wrap(Condition::new(!cors_origins.is_empty(), cors(&cors_origins)))
            .wrap(from_fn(observe::observe))
    })
    .on_connect(|connection, data| {
        if let Some(stream) = connection.downcast_ref::<TcpStream>() {
            data.insert(Socket(stream.as_raw_fd()));
        }
    })
    .keep_alive(KEEP_ALIVE)
    .tcp_nodelay(true)
    .shutdown_timeout(shutdown_seconds)
    .shutdown_signal(async move {
        stop.await;
        told_to_stop.get_or_init(Instant::now);
        tracing::info!("stopping: finishing the requests under way");
        closing.send_replace(true);
    })
    .listen(listener)?
    .run();
    ready();
    server.await?;
    let was_in_time = stopping_since.get().is_none_or(|since| since.elapsed().as_secs() < shutdown_seconds);
    state.webhook_dispatcher.finish().await;
    anyhow::ensure!(
        was_in_time,
        "requests that were still under way after {shutdown_seconds} seconds were cut off; see --shutdown-timeout"
    );
    Ok(())
}

fn cors(origins: &[String]) -> Cors {
    let origins = origins.to_vec();
    Cors::default()
        .allowed_origin_fn(move |origin, _| origins.iter().any(|allowed| allowed == "*" || origin == allowed))
        .allow_any_method()
        .allow_any_header()
        .expose_headers([
            "ETag",
            "Location",
            "Retry-After",
            "Idempotency-Replayed",
            "X-Request-Id",
            "Content-Disposition",
        ])
        .max_age(3600)
}
