//! `guildhall openapi`.

use std::io::{ErrorKind, Write};

use crate::api::openapi::Document;

pub fn run() -> anyhow::Result<()> {
    match std::io::stdout().write_all(&Document::build(false)?.json) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
