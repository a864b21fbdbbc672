//! The product's worst day: races, lost replies, crashes, outages, tampering and overload. `docs/guarantees.md` says
//! which promise each test holds.

mod arena;
pub mod proxy;
mod wire;

mod backlog;
mod batches;
mod crashes;
mod hostile_input;
mod hosting;
mod ledger;
mod neighbours;
mod outages;
pub mod overload;
mod paging;
mod quotas;
mod races;
mod retries;
mod revocation;
mod round_trips;
mod simulation;
mod sweeping;
mod throttling;
