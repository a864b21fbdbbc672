//! The event feed and its stream.

mod feed;
mod mentions;
mod retention;
mod stream;
mod type_filter;
