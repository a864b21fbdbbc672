//! Requests that meet in the database, sent to two servers. Where either side may win, each gets its turn in the lead.

mod auth;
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
mod sessions;
mod tasks;
mod transfers;

use crate::support::race::TwoServers;
use crate::support::*;

/// More than a server has connections for, so they are released together and not held at the gate.
fn send_together(guild: &TwoServers, size: usize, send: impl Fn(usize, &Server) -> Reply + Sync) -> Vec<Reply> {
    at_once(0..size, |number| {
        wait_for("the request is served", || {
            Some(send(number, guild.servers()[number % 2])).filter(|it| it.status != 503)
        })
    })
}
