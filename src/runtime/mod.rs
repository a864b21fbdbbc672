//! Queues, batches, event streams and background jobs: what runs the use cases, apart from HTTP.

pub mod background;
pub mod batcher;
pub mod connection_budget;
pub mod event_stream;
pub mod fair_queue;
