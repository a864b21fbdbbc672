//! How soon a server that must start its own PostgreSQL answers.

use std::time::Instant;

use anyhow::{Context, Result};

use crate::api::Api;
use crate::report::{median, milliseconds, verdict};
use crate::server::Server;
use crate::testbed::Testbed;
use crate::{ratios, seeding};

const TARGET_MILLISECONDS: f64 = 1000.0;

pub fn run(testbed: Testbed) -> Result<()> {
    seeding::reset(&testbed, &testbed.options.server, ratios::DATABASE, 1)?;
    let token = testbed.serve(ratios::DATABASE)?.master()?.token;
    let (options, folder) = (testbed.options, testbed.folder.clone());
    // From here on the server runs PostgreSQL itself, in the same folder.
    drop(testbed);

    let mut times = Vec::new();
    for _ in 0..options.rounds {
        let start = Instant::now();
        let storage = ["--data-dir", folder.to_str().context("the folder's name")?];
        let server = Server::start(&options.server, options, &folder.join("server.log"), storage)?;
        let mut client = Api::anonymous(server.address);
        client.token.clone_from(&token);
        client.get("/quests")?;
        times.push(milliseconds(start.elapsed()));
    }
    let time = median(times);
    let verdict = verdict(time <= TARGET_MILLISECONDS);
    println!(
        "\nA restart on the managed database serves the board after {time:.0} ms; the target of 1 s is {verdict}."
    );
    Ok(())
}
