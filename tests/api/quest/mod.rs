//! Quests, from posting to payout.

mod amending;
mod amending_property;
mod calendars;
pub mod deadlines;
mod descriptions;
mod events;
mod hosting;
mod listing;
mod loot;
mod options;
mod party_suggestions;
mod posting;
mod prerequisites;
mod proposals;
mod public_board;
mod ranks;
mod recommendations;
mod repeatable;
mod review;
mod scheduling;
mod seating;
mod settling;
mod sign_ups;
mod starting;
mod taking;
mod tasks;
mod time_limits;
