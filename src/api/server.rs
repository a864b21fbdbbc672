//! Puts the routes, middleware and chores together, and runs them until told to stop.

use std::{net::TcpListener, os::fd::AsRawFd, time::Duration};

use actix_cors::Cors;
use actix_web::{
    App, HttpServer,
    middleware::{Condition, from_fn},
    rt::net::TcpStream,
    web::{self, Data},
};
use ipnet::IpNet;
use utoipa_actix_web::AppExt;

use super::{
    chores,
    document::Document,
    feed::Socket,
    http::{fallback, head, observe},
    routes, site,
    state::State,
};
use crate::service::{DatabaseUrl, hall::Hall, secret};

pub struct Config {
    pub database: DatabaseUrl,
    /// For requests. The chores have a few more.
    pub connections: u16,
    pub signing_key: Vec<u8>,
    pub operator_key: Option<String>,
    pub is_demo: bool,
    pub cors_origins: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    pub public_url: Option<String>,
    pub webhook_allow: Vec<IpNet>,
}

/// Longer than the 60 seconds for which proxies and clients commonly keep a connection, so that they close it first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);

/// Calls `ready` once requests will be answered. After `stop`, finishes those under way and returns.
pub async fn serve(
    config: Config,
    listener: TcpListener,
    ready: impl FnOnce(),
    stop: impl Future<Output = ()> + Send + 'static,
) -> anyhow::Result<()> {
    let Config {
        database,
        connections,
        signing_key,
        operator_key,
        is_demo,
        cors_origins,
        trusted_proxies,
        public_url,
        webhook_allow,
    } = config;
    let hall = Hall::new(database, u32::from(connections) + chores::RESERVED_CONNECTIONS, &signing_key)?;
    let operator_key_hash = operator_key.as_deref().map(secret::hash);
    let state = Data::new(State::new(
        hall,
        connections.into(),
        operator_key_hash,
        trusted_proxies,
        public_url.unwrap_or_default(),
        webhook_allow,
    ));
    chores::start(&state).await?;

    let document = Data::new(Document::build(is_demo)?);
    let (shared, closing) = (state.clone(), state.closing.clone());
    let server = HttpServer::new(move || {
        App::new()
            .app_data(shared.clone())
            .app_data(document.clone())
            .into_utoipa_app()
            .configure(routes::all)
            .into_app()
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
    .shutdown_signal(async move {
        stop.await;
        tracing::info!("stopping: finishing the requests under way");
        closing.send_replace(true);
    })
    .listen(listener)?
    .run();
    ready();
    server.await?;
    state.couriers.finish().await;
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
