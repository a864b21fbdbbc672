//! Failures and abuse: lost replies, crashes, outages, tampering and overload. `docs/reference/guarantees.md` says
//! which promises each module tests.

mod batches;
mod crashes;
mod fairness;
mod hostile_input;
mod hosting;
mod ledger;
mod outages;
mod overdue_quests;
pub mod overload;
mod paging;
mod quotas;
mod retries;
mod round_trips;
