//! Puts the routes, middleware and background jobs together, and runs them until told to stop.

use std::{
    net::TcpListener,
    num::NonZeroU32,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use actix_cors::Cors;
use actix_web::{
    App, HttpServer,
    middleware::{Condition, from_fn},
    rt::spawn,
    web::{self, Data},
};
use ipnet::IpNet;
use tokio::sync::watch;

use super::{
    http::{fallback, head, metrics::Metrics, observe, problem::Problem, rate_limit::RateLimit},
    https::{Https, connection, redirect},
    interactions,
    openapi::LazyDocument,
    routes::{
        self,
        event::{EventBody, cursor_at},
    },
    site,
    state::State,
};
use crate::{
    acme::renewal,
    discord::Discord,
    runtime::{
        background,
        backups::Backups,
        batcher::Batcher,
        connection_budget::ConnectionBudget,
        database::Database,
        event_stream::{EventFormat, Feed},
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
    /// Without a trailing slash.
    pub discord_api: String,
}

/// Longer than the 60 seconds for which proxies and clients commonly keep a connection, so that they close it first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// Enough for a phone on a poor network.
const TLS_HANDSHAKE: Duration = Duration::from_secs(10);
/// For each worker. With actix's 256, that many silent clients would keep everyone else out.
const MAX_TLS_HANDSHAKES: usize = 10_000;
/// Without these, one HTTP/2 connection could hold any amount of memory.
const MAX_HTTP2_REQUESTS: u32 = 128;
const MAX_HTTP2_HEADER_BYTES: u32 = 32 * 1024;

/// Calls `ready` once requests will be answered. After `stop`, finishes those under way and returns; it is an error
/// if that takes too long.
pub async fn serve(
    config: Config,
    plain: Option<TcpListener>,
    https: Option<Https>,
    ready: impl FnOnce(),
    stop: impl Future<Output = ()> + Send + 'static,
) -> anyhow::Result<()> {
    let Config { connections, connection_limit, shutdown_seconds, cors_origins, .. } = config;
    let has_https = https.is_some();
    let reserved = background::RESERVED_CONNECTIONS + usize::from(has_https);
    let budget = ConnectionBudget::fit(connections.into(), reserved, connection_limit);
    if budget.requests < usize::from(connections) {
        tracing::warn!(
            "the database allows {connection_limit} connections, so this server takes at most {}, and its pool size is {}",
            budget.total,
            budget.requests
        );
    }
    let backups = Backups::start(config.backup_folder, config.database.clone())?;
    let context = Arc::new(AppContext::new(config.database, budget.total)?);
    let database = Arc::new(Database::new(context.clone(), budget));
    let public_url = config.public_url.unwrap_or_default();
    let (stopping, is_stopping) = watch::channel(false);
    let format = EventFormat { json: EventBody::json, cursor: cursor_at };
    let feed = Arc::new(Feed::new(database.clone(), format, is_stopping.clone()));
    let guard = AddressGuard::allowing(config.webhook_allow);
    let dispatcher = Arc::new(Dispatcher::new(database.clone(), guard, public_url.clone(), format.json));
    let rate_limit = config.rate_limit.map(|limit| Arc::new(RateLimit::new(limit)));

    let detail_of = |error| Problem::from(error).to_string();
    let discord = Arc::new(Discord::new(database.clone(), config.discord_api, public_url.clone(), detail_of));

    let (webhooks, bots) = (dispatcher.clone(), discord.clone());
    let on_events = move || {
        webhooks.wake();
        bots.wake();
    };
    background::start(&database, feed.clone(), on_events, config.keep_events_days).await?;
    spawn(discord.clone().run(is_stopping.clone()));
    spawn(dispatcher.clone().run(is_stopping.clone()));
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
        discord: discord.clone(),
        backups,
        metrics: Metrics::default(),
        operator_key_hash: config.operator_key.as_deref().map(secret::hash),
        trusted_proxies: config.trusted_proxies,
        rate_limit,
        public_url,
    });
    let document = Data::new(LazyDocument::new(config.is_demo));
    let stopping_since = Arc::new(OnceLock::new());
    let told_to_stop = stopping_since.clone();
    let (app_state, connections_stop) = (state.clone(), is_stopping.clone());
    let mut server = HttpServer::new(move || {
        App::new()
            .app_data(app_state.clone())
            .app_data(document.clone())
            .configure(routes::serve)
            .configure(interactions::routes)
            .configure(site::routes)
            .default_service(web::to(fallback::no_route))
            .wrap(from_fn(head::answer_as_get))
            .wrap(Condition::new(!cors_origins.is_empty(), cors(&cors_origins)))
            .wrap(from_fn(observe::observe))
            .wrap(Condition::new(has_https, from_fn(connection::track)))
    })
    .on_connect(move |stream, data| connection::on_connect(stream, data, &connections_stop))
    .auto_h2c(false)
    .h2_max_concurrent_streams(MAX_HTTP2_REQUESTS)
    .h2_max_header_list_size(MAX_HTTP2_HEADER_BYTES)
    .tls_handshake_timeout(TLS_HANDSHAKE)
    .max_connection_rate(MAX_TLS_HANDSHAKES)
    .keep_alive(KEEP_ALIVE)
    .tcp_nodelay(true)
    .shutdown_timeout(shutdown_seconds)
    .shutdown_signal(async move {
        stop.await;
        told_to_stop.get_or_init(Instant::now);
        tracing::info!("stopping: finishing the requests under way");
        stopping.send_replace(true);
    });
    if let Some(listener) = plain {
        server = server.listen(listener)?;
    }
    if let Some(Https { acme, tls_listener, plain_listener }) = https {
        let certificate = renewal::start(acme, state.database.clone()).await?;
        redirect::start(plain_listener, state, certificate.clone(), is_stopping)?;
        server = server.listen_rustls_0_23(tls_listener, certificate.tls_config()?)?;
    }
    let server = server.run();
    ready();
    server.await?;
    let was_in_time = stopping_since.get().is_none_or(|since| since.elapsed().as_secs() < shutdown_seconds);
    tokio::join!(dispatcher.finish(), discord.finish());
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
