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

use self::{
    auth::{api_key, me, sign_in},
    economy::{award, item, leaderboard, ledger, shop, transfers},
    guild::{rulebook, rules},
    hero::gear,
    people::{character, hunter, invitation, member, offer, party},
    quest::{lifecycle, public_board, recommendations, session, sign_up, tasks},
};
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
    lifecycle::routes(config);
    hunter::routes(config);
    quest::routes(config);
    recommendations::routes(config);
    tasks::routes(config);
    transfers::routes(config);
    leaderboard::routes(config);
    sign_in::routes(config);
    party::routes(config);
    sign_up::routes(config);
    session::routes(config);
    quest::schedule::routes(config);
    quest::calendar::routes(config);
    quest::counter::routes(config);
    quest::proposal::routes(config);
    event::routes(config);
    notification::routes(config);
    guild::routes(config);
    rulebook::routes(config);
    rules::routes(config);
    ledger::routes(config);
    award::routes(config);
    hero::routes(config);
    gear::routes(config);
    shop::routes(config);
    item::routes(config);
    me::routes(config);
    member::routes(config);
    character::routes(config);
    people::deletion::routes(config);
    offer::routes(config);
    invitation::routes(config);
    public_board::routes(config);
    api_key::routes(config);
    webhook::routes(config);
    discord::routes(config);
    auth::setup::routes(config);
    server::routes(config);
    spreadsheet::routes(config);
}
