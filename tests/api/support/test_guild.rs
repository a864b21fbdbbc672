//! The two ways for a test to get a guild: on the shared server, or on a server of its own.

use std::ops::Deref;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::database::Slot;
use super::{Database, Guild, Server, Settings};

static SHARED: LazyLock<(Server, Database)> = LazyLock::new(|| {
    let database = Database::migrated().without_slot();
    (Server::start(Settings::default().env("GUILDHALL_POOL_SIZE", "8").database(&database.url())), database)
});

impl Guild {
    /// A new guild on the shared server.
    #[track_caller]
    pub fn new() -> Self {
        Self::on_shared_server(json!({"name": "Guildhall"}))
    }

    /// As `new`, playing by one of the preset rulebooks.
    #[track_caller]
    pub fn with_preset(preset: &str) -> Self {
        Self::on_shared_server(json!({"name": "Guildhall", "preset": preset}))
    }

    #[track_caller]
    fn on_shared_server(fields: Value) -> Self {
        // Held until the test's thread ends, so that many cores cannot overload the one server.
        thread_local!(static SLOT: Slot = Slot::take());
        SLOT.with(|_| ());
        Self::create_on(&SHARED.0.anonymous(), fields)
    }
}

/// A server on a database of its own, and its first guild. All of it goes when this value does.
pub struct TestGuild {
    guild: Guild,
    pub server: Server,
    pub database: Database,
}

impl TestGuild {
    pub fn new() -> Self {
        Self::with(Settings::default())
    }

    /// The demo guild; its accounts share [`super::MASTER_PASSWORD`].
    pub fn demo() -> Self {
        Self::with(Settings::default().args(&["--demo"]))
    }

    pub fn with_preset(preset: &str) -> Self {
        Self::with(Settings::default().args(&["--preset", preset]))
    }

    pub fn with(settings: Settings) -> Self {
        let database = Database::migrated();
        let server = Server::start(settings.database(&database.url()));
        Self { guild: Guild::first_of(&server), server, database }
    }

    /// Another server on the same database. Reach it with [`super::Client::via`].
    pub fn second_server(&self) -> Server {
        Server::start(Settings::default().database(&self.database.url()))
    }
}

impl Deref for TestGuild {
    type Target = Guild;

    fn deref(&self) -> &Guild {
        &self.guild
    }
}
