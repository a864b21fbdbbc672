//! Asking a server what a release was asked, and comparing the answers.

use std::collections::BTreeMap;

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
        Value::Null => client.press(text(&request["path"])),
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

/// Later releases may add columns at the end of an export, and a search may find more.
pub fn assert_same_answer(actors: &Actors, recorded: &Value) {
    let (actor, path, then) = (text(&recorded["as"]), text(&recorded["path"]), &recorded["answer"]);
    let mut now = ask(&actors[actor], path);
    if let (Some(header), Some(rows)) = (then[0].as_array(), now.as_array_mut()) {
        rows.iter_mut().for_each(|row| row.as_array_mut().unwrap().truncate(header.len()));
        // 0.1.0 wrote an invisible name unguarded, and so could not import it again.
        let cells = rows.iter_mut().flat_map(|row| row.as_array_mut().unwrap());
        cells.filter(|cell| **cell == "'\u{200b}").for_each(|cell| *cell = json!("\u{200b}"));
    } else if path.contains("?q=") {
        let found_then = ids(items(then));
        now["items"] = items(&now).iter().filter(|row| found_then.contains(&id(row))).cloned().collect();
    }
    assert_kept(then, &now, &format!("{path} as {actor}:"));
}

/// Later releases may add fields, but not drop or change any.
pub fn assert_kept(then: &Value, now: &Value, at: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(fields)) => {
            for (name, value) in then {
                let at = format!("{at} {name}");
                assert_kept(value, fields.get(name).unwrap_or_else(|| panic!("{at} is gone from {now}")), &at);
            }
        }
        (Value::Array(then), Value::Array(now)) => {
            assert_eq!(then.len(), now.len(), "{at}");
            for (place, (then, now)) in then.iter().zip(now).enumerate() {
                assert_kept(then, now, &format!("{at} {place}"));
            }
        }
        _ => assert_eq!(then, now, "{at}"),
    }
}
