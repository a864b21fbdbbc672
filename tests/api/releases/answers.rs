//! Asking a server what a release was asked, and comparing the answers.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::*;

/// The clients of a recording, signed in, by name.
pub type Actors = BTreeMap<String, Client>;

/// Each actor has a `login` or a `key`, and may `act_as` a hunter.
pub fn sign_in(server: &Server, actors: &Value) -> Actors {
    let client = |actor: &Value| {
        let nobody = server.anonymous();
        let client = match actor.get("login") {
            Some(login) => nobody.signed_in(&nobody.post("/auth/login", login.clone()).expect_ok()),
            None => nobody.with_token(text(&actor["key"])),
        };
        actor.get("act_as").map_or(client.clone(), |hunter| client.with_header("Act-As-Hunter", hunter))
    };
    actors.as_object().unwrap().iter().map(|(name, actor)| (name.clone(), client(actor))).collect()
}

/// Sends a POST that has an `Idempotency-Key`, for the first time or again.
pub fn send_keyed(actors: &Actors, request: &Value) -> Reply {
    let client = actors[text(&request["as"])].with_header("Idempotency-Key", text(&request["key"]));
    match &request["body"] {
        Value::Null => client.post_empty(text(&request["path"])),
        body => client.post(text(&request["path"]), body.clone()),
    }
}

/// What a program may rely on in the answer to a GET: a list is whole, an export is its rows, a refusal is its code.
pub fn ask(client: &Client, path: &str) -> Value {
    let reply = client.get(path);
    if !reply.is_ok() {
        return json!({"refused": reply.status, "code": reply.code()});
    }
    if path.ends_with(".csv") {
        let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(&reply.bytes[..]).into_records();
        return rows.map(|row| row.unwrap().iter().collect::<Value>()).collect();
    }
    let mut answer = reply.json;
    if answer["next_cursor"].is_string() {
        answer["items"] = client.list(path).into();
    }
    drop_unpromised(&mut answer);
    answer
}

/// A page's cursor is opaque, and a reason's `detail` is prose for people.
fn drop_unpromised(answer: &mut Value) {
    match answer {
        Value::Object(fields) => {
            fields.retain(|name, _| name != "next_cursor" && name != "detail");
            fields.values_mut().for_each(drop_unpromised);
        }
        Value::Array(rows) => rows.iter_mut().for_each(drop_unpromised),
        _ => {}
    }
}

pub fn recorded_answers(release: &Path) -> Vec<Value> {
    let lines = fs::read_to_string(release.join("answers.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// How today's answer differs. Later releases may add columns at the end of an export, and a search may find more.
pub fn ask_again(actors: &Actors, recorded: &Value) -> Vec<String> {
    let (actor, path, then) = (text(&recorded["as"]), text(&recorded["path"]), &recorded["answer"]);
    let mut now = ask(&actors[actor], path);
    if let (Some(header), Some(rows)) = (then[0].as_array(), now.as_array_mut()) {
        rows.iter_mut().for_each(|row| row.as_array_mut().unwrap().truncate(header.len()));
    } else if path.contains("?q=") {
        let found_then = ids(items(then));
        now["items"] = items(&now).iter().filter(|row| found_then.contains(&id(row))).cloned().collect();
    }
    let at = format!("{path} as {actor}:");
    // A new order is one difference, so that allowing it hides no change in the quests themselves.
    let mut reordered = None;
    if let (true, Some(quests)) = (path.contains("state=completed"), now.get_mut("items").and_then(Value::as_array_mut))
    {
        reordered = (!quests.is_sorted_by_key(id)).then(|| format!("{at} the order has changed"));
        quests.sort_by_key(id);
    }
    differences(then, &now, &at).into_iter().chain(reordered).collect()
}

/// What was dropped or changed, a line each. Later releases may add fields.
pub fn differences(then: &Value, now: &Value, at: &str) -> Vec<String> {
    match (then, now) {
        (Value::Object(then), Value::Object(fields)) => {
            let field = |(name, then): (&String, &Value)| match fields.get(name) {
                Some(now) => differences(then, now, &format!("{at} {name}")),
                None => vec![format!("{at} {name} is gone")],
            };
            then.iter().flat_map(field).collect()
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            let pairs = then.iter().zip(now).enumerate();
            pairs.flat_map(|(place, (then, now))| differences(then, now, &format!("{at} {place}"))).collect()
        }
        _ => Vec::from_iter((then != now).then(|| format!("{at} was {then}, and is {now}"))),
    }
}
