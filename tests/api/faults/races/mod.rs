//! Requests that meet in the database, sent to two servers. Where either side may win, each gets its turn in the lead.

mod accounts;
mod dealings;
mod further;
mod imports;
mod money;
mod people;
mod quests;
mod rosters;
mod rulebooks;

use super::arena::{Arena, Gate, MEETINGS, count_events, sole_winner};
