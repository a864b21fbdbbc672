//! Importing and exporting spreadsheets.

mod cells;
mod characters;
mod exports;
mod file_formats;
mod former_keys;
mod headings;
mod hunter_status;
mod hunters;
mod imports;
mod items;
mod matching;
mod progress;
mod quest_options;
mod quests;
mod round_trip;
mod rulebooks;
mod warnings;
mod workbooks;

use std::collections::HashMap;

use crate::support::*;

const SAMPLE_HUNTERS: &str = include_str!("../../../docs/samples/hunters.csv");
const SAMPLE_QUESTS: &str = include_str!("../../../docs/samples/quests.csv");

pub fn import(client: &Client, kind: &str, file: impl Into<Vec<u8>>) -> Reply {
    client.request("POST", &format!("/imports/{kind}")).body("text/csv", file).send()
}

/// Created, updated and unchanged.
#[track_caller]
fn counts(reply: &Reply) -> [i64; 3] {
    let summary = reply.expect_status(200);
    ["created", "updated", "unchanged"].map(|count| int(&summary[count]))
}

/// Checks the row, the field and a part of the message of every error.
#[track_caller]
fn expect_errors(reply: &Reply, expected: &[(i64, &str, &str)]) {
    let problem = reply.expect_problem(422, "validation_failed");
    let errors = problem["errors"].as_array().unwrap();
    assert_eq!(errors.len(), expected.len(), "{problem:#}");
    for (error, (row, field, cause)) in errors.iter().zip(expected) {
        assert_eq!((int(&error["row"]), text(&error["field"])), (*row, *field), "{problem:#}");
        assert!(text(&error["message"]).contains(cause), "{error} should say {cause:?}");
    }
}

/// Checks the row, the code and a part of the message of every warning.
#[track_caller]
fn expect_warnings(reply: &Reply, expected: &[(i64, &str, &str)]) {
    let report = reply.expect_status(200);
    assert_eq!(items(&report["warnings"]).len(), expected.len(), "{:#}", report["warnings"]);
    for (warning, (row, code, part)) in items(&report["warnings"]).iter().zip(expected) {
        assert_eq!((int(&warning["row"]), text(&warning["code"])), (*row, *code), "{warning}");
        assert!(text(&warning["message"]).contains(part), "{warning} should say {part:?}");
    }
}

fn hunter(guild: &Guild, username: &str) -> Value {
    guild.master.list(&format!("/hunters?username={username}")).remove(0)
}

fn all_quests(guild: &Guild) -> Vec<Value> {
    guild.master.list("/quests?state=any")
}

fn export(guild: &Guild, kind: &str) -> Vec<u8> {
    export_as(guild, kind, "csv")
}

fn export_text(guild: &Guild, kind: &str) -> String {
    String::from_utf8(export(guild, kind)).unwrap()
}

fn export_as(guild: &Guild, kind: &str, format: &str) -> Vec<u8> {
    let reply = guild.master.get(&format!("/exports/{kind}.{format}"));
    assert_eq!(reply.status, 200, "{}", reply.text());
    reply.bytes
}

fn rows(file: &[u8]) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(file).deserialize().map(Result::unwrap).collect()
}

/// A roster of `rows` hunters in parties of two, each with money.
fn roster(rows: usize) -> String {
    let lines = (0..rows).map(|n| format!("u{n},Hunter {n},{},Party {},{}c\n", 41 + n % 60, n / 2, n + 1));
    "username,name,power,party,money\n".to_owned() + &lines.collect::<String>()
}
