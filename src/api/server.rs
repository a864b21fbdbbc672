//! Puts the routes, middleware and background jobs together, and runs them until told to stop.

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
    rt::{net::TcpStream, spawn},
    web::{self, Data},
};
use ipnet::IpNet;
use tokio::sync::watch;

use super::{
    http::{fallback, head, metrics::Metrics, observe, rate_limit::RateLimit},
    openapi::LazyDocument,
    routes::{
        self,
        event::{EventBody, cursor_at},
    },
    site,
    state::State,
};
use crate::{
    runtime::{
        background,
        backups::Backups,
        batcher::Batcher,
        connection_budget::ConnectionBudget,
        database::Database,
        event_stream::{EventFormat, Feed, Socket},
        work_queues::WorkQueues,
    },
    service::{DatabaseUrl, auth::secret, backup::folder::BackupFolder, context::AppContext},
    webhook::{address_guard::AddressGuard, dispatcher::Dispatcher},
};

pub struct Config {
    pub database: DatabaseUrl,
    pub backup_folder: Option<BackupFolder>,
    /// For requests. `ConnectionBudget` adds a few.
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
        backup_folder,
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
    let budget = ConnectionBudget::fit(connections.into(), background::RESERVED_CONNECTIONS, connection_limit);
    if budget.requests < usize::from(connections) {
        tracing::warn!(
            "the database allows {connection_limit} connections, so this server takes at most {}, and its pool size is {}",
            budget.total,
            budget.requests
        );
    }
    let backups = Backups::start(backup_folder, database.clone())?;
    let context = Arc::new(AppContext::new(database, budget.total)?);
    let database = Arc::new(Database::new(context.clone(), budget));
    let public_url = public_url.unwrap_or_default();
    let (stopping, is_stopping) = watch::channel(false);
    let format = EventFormat { json: EventBody::json, cursor: cursor_at };
    let feed = Arc::new(Feed::new(database.clone(), format, is_stopping.clone()));
    let guard = AddressGuard::allowing(webhook_allow);
    let dispatcher = Arc::new(Dispatcher::new(database.clone(), guard, public_url.clone(), format.json));
    let rate_limit = rate_limit.map(|limit| Arc::new(RateLimit::new(limit)));

    let woken = dispatcher.clone();
    background::start(&database, feed.clone(), move || woken.wake(), keep_events_days).await?;
    spawn(dispatcher.clone().run(is_stopping));
    if let Some(limit) = &rate_limit {
        spawn(limit.clone().forget_idle());
    }

    let state = Data::new(State {
        context,
        batcher: Batcher::new(database.clone()),
        queues: WorkQueues::new(database.clone()),
        database,
        feed,
        webhook_dispatcher: dispatcher.clone(),
        backups,
        metrics: Metrics::default(),
        operator_key_hash: operator_key.as_deref().map(secret::hash),
        trusted_proxies,
        rate_limit,
        public_url,
    });
    let document = Data::new(LazyDocument::new(is_demo));
    let stopping_since = Arc::new(OnceLock::new());
    let told_to_stop = stopping_since.clone();
    let server = HttpServer::new(move || {
        App::new()
            .app_data(state.clone())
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
        stopping.send_replace(true);
    })
    .listen(listener)?
    .run();
    ready();
    server.await?;
    let was_in_time = stopping_since.get().is_none_or(|since| since.elapsed().as_secs() < shutdown_seconds);
    dispatcher.finish().await;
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
