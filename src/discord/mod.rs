//! The Discord bot: one more client of the use cases, with no rule of the game in it.

mod client;
mod commands;
mod dispatcher;
mod interactions;
mod jobs;
mod message;
pub mod server;
mod session_message;
mod setup;

use std::{collections::HashMap, sync::Arc};

use parking_lot::RwLock;
use twilight_model::id::Id;

pub use self::interactions::SignedRequest;
use self::{client::Client, dispatcher::Schedule};
use crate::{
    domain::types::ids::{GuildId, Snowflake},
    runtime::{database::Database, thread::on_its_own_thread},
    service::{Error, Result},
};

pub const DEFAULT_API: &str = "https://discord.com/api/v10";

/// Serves the bots of all guilds.
pub struct Discord {
    database: Arc<Database>,
    client: Arc<Client>,
    /// Without a trailing slash. Empty if the operator has given none.
    public_url: String,
    /// Words an error as the API does.
    detail_of: fn(Error) -> String,
    /// By slug, so that an interaction can be verified and deferred while the database is slow.
    public_keys: RwLock<HashMap<String, (GuildId, String)>>,
    schedule: Schedule,
}

impl Discord {
    pub fn new(database: Arc<Database>, api: String, public_url: String, detail_of: fn(Error) -> String) -> Self {
        let client = Arc::new(Client::new(api));
        Self { database, client, public_url, detail_of, public_keys: RwLock::default(), schedule: Schedule::default() }
    }

    pub fn interactions_url(&self, slug: &str) -> Option<String> {
        (!self.public_url.is_empty()).then(|| format!("{}/discord/{slug}", self.public_url))
    }

    fn web_app(&self, slug: &str) -> message::WebApp {
        message::WebApp((!self.public_url.is_empty()).then(|| format!("{}/?guild={slug}", self.public_url)))
    }

    /// No connection to the database is held meanwhile.
    async fn call<T: Send + 'static>(&self, calls: impl FnOnce(&Client) -> T + Send + 'static) -> Result<T> {
        let client = self.client.clone();
        on_its_own_thread("discord", move || calls(&client)).await
    }
}

fn snowflake<Marker>(id: Id<Marker>) -> Snowflake {
    Snowflake(id.get().cast_signed())
}
