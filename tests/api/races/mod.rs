//! Concurrent requests to two servers on one database. Where either may win, both orders are tried.

mod amendments;
mod auth;
mod automatic;
mod characters;
mod exchanges;
mod heroes;
mod imports;
mod invitations;
mod money;
mod parties;
mod party_offers;
mod prerequisites;
mod quests;
mod repeatable_quests;
mod rulebooks;
mod seating;
mod sessions;
mod tasks;
mod transfers;

use crate::support::race::TwoServers;
use crate::support::*;

/// For more requests than a server has connections: they start together, and are not held at the barrier.
fn send_together(guild: &TwoServers, size: usize, send: impl Fn(usize, &Server) -> Reply + Sync) -> Vec<Reply> {
    at_once(0..size, |number| {
        wait_for("the request is served", || {
            Some(send(number, guild.servers()[number % 2])).filter(|it| it.status != 503)
        })
    })
}
