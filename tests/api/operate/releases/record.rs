//! Records the build under test as a release.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::answers::{Actors, ask, sign_in};
use super::{todays_document, world};
use crate::operate::backup::back_up;
use crate::support::*;

const FOR_EVERYONE: [&str; 6] =
    ["/guild", "/quests", "/parties", "/shop/items", "/leaderboard", "/leaderboard?by=quests"];

const FOR_MASTERS: [&str; 9] = [
    "/hunters",
    "/quests?state=any",
    "/ledger",
    "/ledger/audit",
    "/api-keys",
    "/events",
    "/exports/hunters.csv",
    "/exports/quests.csv",
    "/exports/ledger.csv",
];

const LOOK_UPS: [&str; 24] = [
    "/rules",
    "/hunters?q=twin",
    "/hunters?q=CLÉO",
    "/hunters?q=Rēna",
    "/hunters?q=o'dare",
    "/hunters?username=TWIN",
    "/hunters?username=twin\u{200E}",
    "/hunters?username=lone\u{200E}",
    "/hunters?external_id=player-1",
    "/hunters?rank=S&in_party=true",
    "/hunters?in_party=false",
    "/parties?external_id=Echo",
    "/parties?external_id=Echo\u{200B}",
    "/quests?q=miller’s",
    "/quests?q=cléo",
    "/quests?q=two\u{2028}lines",
    "/quests?q=miller&state=any",
    "/quests?state=taken",
    "/quests?state=submitted",
    "/quests?state=completed&rank=B",
    "/quests?state=any&type=escort",
    "/quests?state=any&external_id=勇者-1",
    "/quests?rank=C",
    "/quests?rank=S&type=gathering",
];

const UNDER_A_HUNTER: [&str; 6] = ["hero", "gear", "loadout", "ledger", "quests", "quests?state=completed"];

pub fn into(folder: &Path) {
    assert!(!folder.exists(), "{} is recorded already, and a release's files never change", folder.display());
    let guild = TestGuild::new();
    let clients = world::play(&guild);
    let actors = sign_in(&guild.server, &clients["actors"]);
    let answer = |(actor, path): (&str, String)| {
        format!("{}\n", json!({"as": actor, "path": path, "answer": ask(&actors[actor], &path)}))
    };
    let files = [
        ("answers.jsonl", questions(&actors).into_iter().map(answer).collect::<String>().into_bytes()),
        ("clients.json", format!("{clients:#}\n").into_bytes()),
        ("openapi.json", format!("{}\n", todays_document()).into_bytes()),
        ("database.sql", dump(&guild.database).into_bytes()),
        ("guilds.backup", fs::read(back_up(&guild.database)).unwrap()),
    ];
    fs::create_dir(folder).unwrap();
    for (name, contents) in files {
        fs::write(folder.join(name), contents).unwrap();
    }
}

/// Who reads which path.
fn questions(actors: &Actors) -> Vec<(&str, String)> {
    let mut questions = Vec::new();
    let mut add = |actor, paths: &[&str]| questions.extend(paths.iter().map(|path| (actor, escaped(path))));
    for master in ["master", "rival master"] {
        add(master, &FOR_EVERYONE);
        add(master, &FOR_MASTERS);
        for (list, tails) in [("/hunters", &UNDER_A_HUNTER[..]), ("/parties", &["quests", "quests?state=completed"])] {
            for row in ids(&actors[master].list(list)) {
                tails.iter().for_each(|tail| add(master, &[&format!("{list}/{row}/{tail}")]));
            }
        }
    }
    add("key", &LOOK_UPS);
    add("key", &["/guild", "/ledger", "/api-keys", "/exports/hunters.csv"]);
    let events = actors["key"].list("/events");
    add("key", &[&format!("/events?cursor={}", text(&events[events.len() - 10]["cursor"]))]);

    let first_hunter = id(&actors["aria"].read("/hunters/me"));
    let open = id(&actors["master"].list("/quests?external_id=silk")[0]);
    add("master", &[&format!("/quests/{open}/party-suggestions")]);
    for hunter in ["aria", "key as finn", "rival aria"] {
        add(hunter, &FOR_EVERYONE);
        add(hunter, &["/events", "/recommendations", "/ledger", &format!("/quests/{open}/eligibility")]);
        UNDER_A_HUNTER.iter().for_each(|tail| add(hunter, &[&format!("/hunters/me/{tail}")]));
    }
    for hunter in ["bram", "cleo", "dov", "finn", "twin", "marked twin", "lone", "blank", "rival aria"] {
        add(hunter, &["/hunters/me", "/hunters/me/quests?state=completed", &format!("/hunters/{first_hunter}/ledger")]);
    }
    questions
}

fn escaped(path: &str) -> String {
    percent_encoding::utf8_percent_encode(path, percent_encoding::CONTROLS).to_string()
}

/// Plain statements that every supported PostgreSQL takes from any client: no `COPY`, and none of psql's commands.
fn dump(database: &Database) -> String {
    let options = ["--no-owner", "--no-privileges", "--rows-per-insert=1000", "--encoding=UTF8"];
    let dump = run(Command::new("pg_dump").args(options).arg(database.url()), "").expect_ok();
    let left_out = ["--", "\\restrict ", "\\unrestrict ", "SET transaction_timeout"];
    let lines = dump.lines().filter(|line| !line.is_empty() && !left_out.iter().any(|start| line.starts_with(start)));
    lines.flat_map(|line| [line, "\n"]).collect()
}
