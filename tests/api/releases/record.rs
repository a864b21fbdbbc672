//! Records the build under test as a release.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::answers::{Actors, ask, recorded_answers, sign_in};
use super::upgrade::database_of;
use super::{read_json, todays_document, world};
use crate::operations::backup::back_up;
use crate::support::*;
use crate::webhook::allowing_loopback;

const FOR_EVERYONE: &str = "/auth/me /guild /guild/rulebook /quests /quests?sign_up=true&state=any /parties /members
    /items /shop/items /leaderboard /leaderboard?by=quests /leaderboard?by=renown /events";

const FOR_MASTERS: &str =
    "/hunters /quests?state=any /ledger /ledger/audit /leaderboard?by=money /api-keys /invitations
    /webhooks /exports/hunters.csv /exports/quests.csv /exports/items.csv /exports/ledger.csv";

const UNDER_A_HUNTER: &str =
    "hero gear loadout ledger items items/history characters quests quests?state=completed quests?state=signed_up";

/// Upgrades the last release's database and plays on, so that a recording also holds what every earlier one stored.
pub fn record(last: &Path, version: &str) {
    let folder = last.with_file_name(version);
    assert!(!folder.exists(), "{} is recorded already, and a release's files never change", folder.display());
    let (database, mut clients) = (database_of(last), read_json(&last.join("clients.json")));
    let server = Server::start(allowing_loopback().database(&database.url()));
    let slugs = world::play(&server, &database, version, &mut clients);

    let actors = sign_in(&server, &clients["actors"]);
    let asked_before = recorded_answers(last).into_iter().map(|it| (text(&it["as"]).into(), text(&it["path"]).into()));
    let questions = asked_before.chain(slugs.iter().flat_map(|slug| questions(&actors, slug)));
    let answer = |(actor, path): (String, String)| {
        format!("{}\n", json!({"as": actor, "path": path, "answer": ask(&actors[&actor], &path)}))
    };
    let answers: String = questions.map(answer).collect();
    // Reading a period's leaderboard stores its totals.
    actors[&format!("{} master", slugs[1])].read("/leaderboard?period=month");

    let files = [
        ("answers.jsonl", answers.into_bytes()),
        ("clients.json", format!("{clients:#}\n").into_bytes()),
        ("openapi.json", format!("{}\n", todays_document()).into_bytes()),
        ("database.sql", dump(&database).into_bytes()),
        ("guilds.backup", fs::read(back_up(&database)).unwrap()),
    ];
    fs::create_dir(&folder).unwrap();
    for (name, contents) in files {
        fs::write(folder.join(name), contents).unwrap();
    }
}

/// Who reads which path of this guild.
fn questions(actors: &Actors, slug: &str) -> Vec<(String, String)> {
    let master = &actors[&format!("{slug} master")];
    let mut of_master = Vec::from_iter(FOR_MASTERS.split_whitespace().map(String::from));
    of_master.push(format!("/guilds/{slug}/board"));
    let lists = [
        ("/hunters", UNDER_A_HUNTER),
        ("/parties", "quests quests?state=completed"),
        ("/quests?sign_up=true", "sign-ups"),
    ];
    for (list, tails) in lists {
        let collection = list.split('?').next().unwrap();
        for row in ids(&master.list(list)) {
            of_master.extend(tails.split_whitespace().map(|tail| format!("{collection}/{row}/{tail}")));
        }
    }
    let chain = master.list("/quests?external_id=second-step");

    let mut questions = Vec::new();
    for (actor, name) in actors.keys().filter_map(|actor| Some((actor, actor.strip_prefix(slug)?.trim()))) {
        let mut paths = vec!["/auth/me".to_owned(), "/hunters/me".into(), "/offers".into(), "/webhooks".into()];
        paths.extend(chain.iter().map(|quest| format!("/quests/{}/eligibility", id(quest))));
        if ["master", "aria", "ana"].contains(&name) {
            paths.extend(FOR_EVERYONE.split_whitespace().skip(1).map(String::from));
        }
        if name == "master" {
            paths.append(&mut of_master);
        }
        questions.extend(paths.into_iter().map(|path| (actor.clone(), path)));
    }
    questions
}

/// Plain statements that every supported PostgreSQL takes from any client: no `COPY`, and none of psql's commands.
fn dump(database: &Database) -> String {
    let options = ["--no-owner", "--no-privileges", "--rows-per-insert=1000", "--encoding=UTF8"];
    let dump = run(Command::new("pg_dump").args(options).arg(database.url()), "").expect_ok();
    let left_out = ["--", "\\restrict ", "\\unrestrict ", "SET transaction_timeout"];
    let lines = dump.lines().filter(|line| !line.is_empty() && !left_out.iter().any(|start| line.starts_with(start)));
    lines.flat_map(|line| [line, "\n"]).collect()
}
