//! The handlers, a file for each feature. Registering one adds both its route and its part of the OpenAPI document.

pub mod auth;
mod discord;
pub mod economy;
pub mod event;
mod guild;
mod hero;
mod notification;
pub mod people;
mod quest;
mod server;
pub mod spreadsheet;
mod webhook;

use actix_web::{dev::HttpServiceFactory, web};
use utoipa_actix_web::{OpenApiFactory, service_config::ServiceConfig};

use super::BASE;

/// Registers a file's handlers, either for serving or for the OpenAPI document. Workers skip the document, which costs
/// time and memory.
pub enum Routes<'a, 'b> {
    Served(&'a mut web::ServiceConfig),
    Described(&'a mut ServiceConfig<'b>),
}

impl Routes<'_, '_> {
    pub fn service(&mut self, handler: impl HttpServiceFactory + OpenApiFactory + 'static) -> &mut Self {
        match self {
            Self::Served(config) => _ = config.service(handler),
            Self::Described(config) => _ = config.service(handler),
        }
        self
    }
}

pub fn serve(config: &mut web::ServiceConfig) {
    config.service(web::scope(BASE).configure(|config| all(&mut Routes::Served(config))));
}

pub fn describe(config: &mut ServiceConfig) {
    config.service(utoipa_actix_web::scope(BASE).configure(|config| all(&mut Routes::Described(config))));
}

fn all(config: &mut Routes) {
    // Routes are matched in order, so the busiest come first.
    quest::lifecycle::routes(config);
    people::hunter::routes(config);
    quest::routes(config);
    quest::recommendations::routes(config);
    quest::tasks::routes(config);
    economy::gift::routes(config);
    economy::award::routes(config);
    economy::leaderboard::routes(config);
    auth::sign_in::routes(config);
    people::party::routes(config);
    quest::sign_up::routes(config);
    quest::session::routes(config);
    quest::schedule::routes(config);
    quest::calendar::routes(config);
    quest::counter::routes(config);
    quest::proposal::routes(config);
    event::routes(config);
    notification::routes(config);
    guild::routes(config);
    guild::rulebook::routes(config);
    guild::rules::routes(config);
    economy::ledger::routes(config);
    hero::routes(config);
    hero::gear::routes(config);
    economy::shop::routes(config);
    economy::item::routes(config);
    auth::me::routes(config);
    people::member::routes(config);
    people::character::routes(config);
    people::deletion::routes(config);
    people::offer::routes(config);
    people::invitation::routes(config);
    quest::public_board::routes(config);
    auth::api_key::routes(config);
    webhook::routes(config);
    discord::routes(config);
    auth::setup::routes(config);
    server::routes(config);
    spreadsheet::routes(config);
}
