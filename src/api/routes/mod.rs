//! The handlers, a file for each feature. Registering one adds both its route and its part of the OpenAPI document.

mod advice;
mod api_key;
mod bundle;
mod dealing;
pub mod event;
mod gear;
mod guild;
mod hero;
mod hunter;
mod invitation;
mod item;
mod ledger;
mod member;
mod objective;
mod offer;
mod party;
mod progress;
mod public_board;
mod quest;
mod quest_body;
mod rulebook;
mod rules;
mod session;
mod shop;
mod sign_in;
mod sign_up;
mod standing;
mod task;
mod webhook;

use utoipa_actix_web::{scope, service_config::ServiceConfig};

use super::{BASE, sheet};

pub fn all(config: &mut ServiceConfig) {
    // Routes are tried in turn, so the busiest come first.
    let api = scope(BASE)
        .configure(progress::routes)
        .configure(hunter::routes)
        .configure(quest::routes)
        .configure(advice::routes)
        .configure(task::routes)
        .configure(dealing::routes)
        .configure(standing::routes)
        .configure(sign_in::routes)
        .configure(party::routes)
        .configure(sign_up::routes)
        .configure(session::routes)
        .configure(event::routes)
        .configure(guild::routes)
        .configure(rulebook::routes)
        .configure(rules::routes)
        .configure(ledger::routes)
        .configure(hero::routes)
        .configure(gear::routes)
        .configure(shop::routes)
        .configure(item::routes)
        .configure(member::routes)
        .configure(offer::routes)
        .configure(invitation::routes)
        .configure(public_board::routes)
        .configure(api_key::routes)
        .configure(webhook::routes)
        .configure(sheet::routes);
    config.service(api);
}
