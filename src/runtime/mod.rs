//! Runs the blocking use cases for async code: database access, queues, batches, event streams and background jobs.

pub mod background;
pub mod backups;
pub mod batcher;
pub mod connection_budget;
pub mod database;
pub mod event_stream;
pub mod fair_queue;
pub mod thread;
pub mod tls;
pub mod work_queues;
