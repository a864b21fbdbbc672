//! How soon the web app opens on a slow connection. A script of the browser tests does the measuring.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::Options;

pub fn run(options: &Options) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    if !root.join("node_modules").exists() {
        println!("\nThe web app was not timed: that needs Chromium, Node and `npm ci`.");
        return Ok(());
    }
    let mut script = Command::new("node");
    script.arg(root.join("tests/web/timings.js")).arg(options.rounds.to_string());
    let status = script.env("GUILDHALL_BIN", &options.server).status().context("cannot run node")?;
    ensure!(status.success(), "timing the web app failed");
    Ok(())
}
