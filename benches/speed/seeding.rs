//! The guilds of the ratios and the restart.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use crate::api::{Api, MASTER_PASSWORD};
use crate::server::OPERATOR_KEY;
use crate::testbed::Testbed;

/// The first is that of the guild that a server starts with.
pub fn slug(number: u32) -> String {
    if number == 0 { "guildhall".into() } else { format!("guild-{number}") }
}

/// Makes `database` a fresh copy of the guilds that `binary` seeded, so that every run starts alike.
pub fn reset(testbed: &Testbed, binary: &Path, database: &str, guilds: u32) -> Result<()> {
    let (hunters, quests) = (testbed.options.hunters / guilds, testbed.options.quests / guilds);
    let seeded = format!("{database}_{guilds}_{hunters}_{quests}");
    testbed.seed(&seeded, || {
        let server = testbed.serve_with(binary, &seeded)?;
        let operator = Api::anonymous(server.address).with_token(OPERATOR_KEY);
        for number in 0..guilds {
            if number > 0 {
                let master = json!({"username": "guildmaster", "password": MASTER_PASSWORD});
                operator.post("/guilds", &json!({"slug": slug(number), "name": "Guild", "master": master}))?;
            }
            let master = Api::as_master_of(server.address, &slug(number))?;
            master.import("hunters", "username,name,power,gender,age,party", (0..hunters).map(hunter_row))?;
            let header = "title,description,type,target,rarity,price_coppers,power,reward_coppers";
            master.import("quests", header, (0..quests).map(quest_row))?;
        }
        // As pgbench does to its own tables.
        testbed.vacuum(&seeded)
    })?;
    testbed.copy(&seeded, database)
}

/// Of every five hunters, four form two parties, and are strong enough for rank B alone too.
fn hunter_row(n: u32) -> String {
    let (power, party) = match n % 5 {
        4 => (21 + n / 5 % 80, String::new()),
        place => (80 + n % 21, format!("Company {}", n / 5 * 2 + place / 2)),
    };
    format!(
        "hunter{n},Hunter {n},{power},{},{},{party}",
        if n.is_multiple_of(2) { "woman" } else { "man" },
        18 + n % 50
    )
}

/// Half are of rank B, which the parties take. Half the rewards are odd, and leave a copper for the treasury.
fn quest_row(n: u32) -> String {
    let (rarity, price, power, least_reward) = match n % 6 {
        0 => ("mythical", 2_000_000, 400, 100_000),
        2 => ("legendary", 600_000, 250, 20_000),
        4 => ("rare", 20_000, 50, 50),
        _ => ("epic", 200_000, 120, 5000),
    };
    let objective = match n / 6 % 3 {
        0 => format!("gathering,Moonpetal,{rarity},,"),
        1 => format!("escort,Silk,,{price},"),
        _ => format!("subjugation,Wyvern,,,{power}"),
    };
    let reward = least_reward + n * 37 % 1999;
    format!("Trouble on road {n},The villagers ask for help before the winter.,{objective},{reward}")
}
