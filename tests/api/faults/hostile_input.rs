//! Values that have broken other servers, in every field, path, query parameter and cursor.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::http::openapi;
use crate::support::*;

const NUMBERS: [&str; 3] = ["9223372036854775808", "-1", "1.5"];
const BROKEN_JSON_TEXT: [&str; 2] = [r#""twelve\u0000letters""#, r#""twelve\ud800letters""#];
const BROKEN_URL_TEXT: [&str; 2] = ["a%00b", "a%ED%A0%80b"];

#[track_caller]
fn assert_refused(reply: &Reply) {
    assert!((400..500).contains(&reply.status), "expected a refusal: {reply:?}");
    reply.expect_problem(reply.status, reply.code());
}

/// The JSON pointer of everything inside `value`, at any depth.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(name, child)| (format!("/{name}"), child)).collect(),
        Value::Array(rows) => rows.iter().enumerate().map(|(index, child)| (format!("/{index}"), child)).collect(),
        _ => Vec::new(),
    };
    let below = |(step, child): (String, &Value)| {
        pointers(child).into_iter().chain([String::new()]).map(move |rest| format!("{step}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

/// Puts hostile values in each field of a request in turn, then sends the original to show that it was valid.
fn try_hostile_values(client: &Client, method: &str, path: &str, body: Value) -> Value {
    for pointer in pointers(&body) {
        for hostile in NUMBERS.iter().chain(&BROKEN_JSON_TEXT) {
            let is_signed = match path {
                "/awards" => ["/amount_coppers", "/renown", "/quantity"].iter().any(|field| pointer.ends_with(field)),
                _ => path.ends_with("/adjustments") && pointer == "/amount_coppers",
            };
            let is_a_debit = is_signed && *hostile == "-1";
            let is_clients_own = pointer.starts_with("/metadata/") && NUMBERS.contains(hostile);
            if is_a_debit || is_clients_own {
                continue;
            }
            let mut spoilt = body.clone();
            *spoilt.pointer_mut(&pointer).unwrap() = json!("<hostile>");
            let spoilt = spoilt.to_string().replace("\"<hostile>\"", hostile);
            assert_refused(&client.request(method, path).body("application/json", spoilt).send());
        }
    }
    client.request(method, path).json(&body).send().expect_ok()
}

#[test]
fn no_field_of_any_body_accepts_a_hostile_value() {
    let guild = TestGuild::new();
    let (master, aria, bram) = (&guild.master, guild.hunter(90), guild.hunter(90));
    let created = |path: &str, body: Value| format!("{path}/{}", id(&try_hostile_values(master, "POST", path, body)));
    let created_and_edited = |path: &str, body: Value| {
        let made = created(path, body.clone());
        try_hostile_values(master, "PATCH", &made, body);
        made
    };
    let own = |name: &str, body| merged(body, json!({"external_id": name, "metadata": {"tags": ["a"]}}));
    let person = json!({"name": "Cole", "gender": "man", "age": 30});

    let cole = merged(person.clone(), json!({"username": "cole", "power": 50, "password": MASTER_PASSWORD}));
    created_and_edited("/hunters", own("cole", cole));
    created_and_edited("/parties", own("wolves", json!({"name": "Wolves", "member_ids": [aria.id, bram.id]})));
    let [quest, ..] = [
        json!({"type": "gathering", "name": "Moonpetal", "rarity": "rare", "value": 12}),
        json!({"type": "escort", "name": "Silk", "price_coppers": GOLD, "destination": "Port Ash"}),
        json!({"type": "subjugation", "name": "Wolf", "power": 30}),
    ]
    .map(|objective| {
        let terms = json!({"title": "A", "description": "B", "objective": objective, "reward_coppers": 50, "needs_review": true, "time_limit_seconds": 9000});
        created_and_edited("/quests", own(text(&objective["name"]), terms))
    });
    let boots = json!({"slot": "foot", "name": "Marsh Boots", "defense": 2});
    for ware in [json!({"kind": "potion", "size": "small"}), merged(boots.clone(), json!({"kind": "gear"}))] {
        created_and_edited("/shop/items", json!({"ware": ware, "price_coppers": 5, "stock": 3}));
    }
    created("/api-keys", json!({"name": "Bot", "permissions": ["read"]}));
    created("/invitations", json!({"power": 30, "uses": 2, "expires_in_seconds": 60}));
    created("/invitations", json!({"hunter_id": bram.id}));
    guild.allow_player_parties();
    let offer = json!({"kind": "party", "to_hunter_id": guild.hunter(90).id, "party_name": "Owls", "memo": "Come"});
    let worn = json!({"gear_id": id(&try_hostile_values(master, "POST", &aria.at("gear"), boots))});
    let hero = json!({"health": 50, "max_health": 200, "level": 2, "experience": 5, "heal_rate": 20, "inventory": {"small": 1, "medium": 1, "large": 1}});
    let login = json!({"username": "guildmaster", "password": MASTER_PASSWORD});
    let rivals = json!({"slug": "rivals", "name": "Rivals", "master": merged(login.clone(), json!({"name": "R"}))});
    let (anonymous, operator) = (guild.anonymous(), guild.anonymous().with_token(OPERATOR_KEY));
    for (client, method, path, body) in [
        (&*aria, "POST", format!("{quest}/take"), json!({"mode": "solo"})),
        (&*aria, "POST", format!("{quest}/submit"), json!({"result": "Done"})),
        (master, "POST", format!("{quest}/reject"), json!({"note": "Again"})),
        (master, "POST", aria.at("adjustments"), json!({"amount_coppers": 5, "reason": "Luck"})),
        (master, "POST", "/guild/adjustments".into(), json!({"amount_coppers": 5, "reason": "Luck"})),
        (master, "PATCH", "/guild".into(), json!({"name": "Hall", "master": person})),
        (master, "POST", aria.at("hero"), merged(hero.clone(), json!({"class": "mage", "overwrite": true}))),
        (master, "PATCH", aria.at("hero"), hero),
        (master, "POST", aria.at("hero/potion"), json!({"size": "small"})),
        (master, "POST", aria.at("hero/damage"), json!({"amount": 1})),
        (master, "POST", aria.at("hero/experience"), json!({"amount": 1})),
        (master, "PUT", aria.at("loadout/foot"), worn),
        (&*aria, "POST", "/offers".into(), offer),
        (&operator, "POST", "/guilds".into(), rivals),
        (&anonymous, "POST", "/auth/refresh".into(), json!({"refresh_token": bram.tokens["refresh_token"]})),
        (&anonymous, "POST", "/auth/login".into(), merged(login, json!({"guild": "guildhall"}))),
        (
            master,
            "PUT",
            "/auth/password".into(),
            json!({"current_password": MASTER_PASSWORD, "new_password": "a-better-password"}),
        ),
    ] {
        try_hostile_values(client, method, &path, body);
    }
    guild.assert_balanced();
}

#[test]
fn no_field_of_an_item_or_a_transfer_accepts_a_hostile_value() {
    let guild = TestGuild::new();
    guild.allow_gifts();
    let (master, aria, bram) = (&guild.master, guild.hunter(50), guild.hunter(50));
    let label =
        json!({"name": "Rope", "description": "Long", "tradable": true, "external_id": "r", "metadata": {"a": "b"}});
    let rope = id(&try_hostile_values(master, "POST", "/items", label.clone()));
    try_hostile_values(master, "PATCH", &format!("/items/{rope}"), label);
    let goods = |count: i64, rest| {
        merged(json!({"amount_coppers": count, "loot": [{"item_id": rope, "quantity": count}]}), rest)
    };
    let cap = guild.create(&aria.at("gear"), json!({"slot": "head", "name": "Cap", "defense": 1}));
    let (award, with_cap) =
        (goods(9, json!({"hunter_id": aria.id, "renown": 1})), goods(1, json!({"gear_ids": [cap.id]})));
    let to_bram = |terms| merged(json!({"to_hunter_id": bram.id, "memo": "Here"}), terms);

    for (client, path, body) in [
        (master, "/shop/items".into(), json!({"ware": {"kind": "item", "item_id": rope}, "price_coppers": 5})),
        (master, "/awards".into(), json!({"reason": "Luck", "earned": true, "awards": [award]})),
        (&*aria, "/offers".into(), to_bram(json!({"kind": "trade", "give": with_cap, "want": with_cap}))),
        (&*aria, aria.at("gifts"), to_bram(with_cap)),
        (&*aria, aria.at("spendings"), goods(1, json!({"memo": "Ale"}))),
    ] {
        try_hostile_values(client, "POST", &path, body);
    }
    guild.assert_balanced();
}

/// Each operation of the served document: its method, its path's template and its query parameters.
fn operations(guild: &TestGuild) -> Vec<(String, String, Vec<String>)> {
    let mut found = Vec::new();
    for operation in openapi::operations(&guild.anonymous().read("//openapi.json")) {
        let in_query = operation.parameters_in("query").map(|it| text(&it["name"]).into()).collect();
        found.push((operation.method, operation.path, in_query));
    }
    assert!(found.len() > 50, "the document lists only {} operations", found.len());
    found
}

/// A guild in which a path's every parameter can name something real.
struct Fixture {
    guild: TestGuild,
    aria: Hunter,
    ids: [(&'static str, i64); 3],
}

impl Fixture {
    fn new() -> Self {
        let guild = TestGuild::new();
        guild.master.patch("/guild", json!({"public_board": true})).expect_ok();
        let (party, [aria, _]) = guild.party_of_new([50, 50]);
        Self { ids: [("hunters", aria.id), ("parties", party.id), ("quests", guild.quest(Rank::B).id)], aria, guild }
    }

    /// The template's segments, with a good value for each parameter.
    fn fill(&self, template: &str) -> Vec<String> {
        let id = self.ids.iter().find(|(kind, _)| template.contains(&format!("{kind}/{{"))).map_or(1, |(_, id)| *id);
        let fill = |segment: &str| match segment {
            "{mode}" => "solo".into(),
            "{slug}" => "guildhall".into(),
            "{slot}" => "head".into(),
            _ if segment.starts_with('{') => id.to_string(),
            _ => segment.into(),
        };
        template.split('/').map(fill).collect()
    }

    fn assert_refused_to_both_roles(&self, method: &str, path: &str) {
        for client in [&self.guild.master, &self.aria] {
            assert_refused(&client.request(method, path).send());
        }
    }
}

#[test]
fn no_path_accepts_a_hostile_value() {
    let fixture = Fixture::new();
    for (method, template, _) in operations(&fixture.guild) {
        for (position, _) in template.split('/').enumerate().filter(|(_, segment)| segment.starts_with('{')) {
            for hostile in NUMBERS.iter().chain(&BROKEN_URL_TEXT) {
                let mut segments = fixture.fill(&template);
                segments[position] = hostile.to_string();
                fixture.assert_refused_to_both_roles(&method, &segments.join("/"));
            }
        }
    }
}

#[test]
fn no_query_parameter_accepts_a_hostile_value() {
    let fixture = Fixture::new();
    for (method, template, parameters) in operations(&fixture.guild) {
        for name in parameters {
            for hostile in NUMBERS.iter().chain(&BROKEN_URL_TEXT) {
                let path = format!("{}?{name}={hostile}", fixture.fill(&template).join("/"));
                let is_text =
                    ["q", "search", "username", "external_id"].contains(&name.as_str()) && NUMBERS.contains(hostile);
                if is_text || (name.as_str(), *hostile) == ("utc_offset_minutes", "-1") {
                    fixture.guild.master.get(&path).expect_ok();
                } else {
                    fixture.assert_refused_to_both_roles(&method, &path);
                }
            }
        }
    }
}

#[test]
fn a_forged_cursor_or_header_never_brings_a_server_error() {
    let fixture = Fixture::new();
    let numbers = NUMBERS.iter().chain(&["9223372036854775807", "-9223372036854775808", "\0"]);
    let forgeries = numbers.flat_map(|it| [it.to_string(), format!("{it}.{it}"), format!("{it}:{it}")]);
    let cursors: Vec<_> = forgeries.flat_map(|it| [URL_SAFE_NO_PAD.encode(&it), it.replace('\0', "%00")]).collect();
    let lists = operations(&fixture.guild).into_iter().filter(|(.., parameters)| parameters.contains(&"cursor".into()));
    let operator = fixture.guild.anonymous().with_token(OPERATOR_KEY);
    for (_, template, _) in lists {
        let reader: &Client = match template.as_str() {
            "/guilds" => &operator,
            "/offers" => &fixture.aria,
            other if other.contains("recommendations") => &fixture.aria,
            _ => &fixture.guild.master,
        };
        for cursor in &cursors {
            let reply = reader.get(&format!("{}?cursor={cursor}", fixture.fill(&template).join("/")));
            assert!(matches!(reply.status, 200 | 422), "{reply:?}");
        }
    }
    for hostile in NUMBERS {
        let with = |header| fixture.guild.master.with_header(header, hostile);
        assert_refused(&with("Act-As-Hunter").get("/hunters/me"));
        assert_refused(&with("If-Match").delete(&format!("/quests/{}", fixture.ids[2].1)));
        assert_refused(&with("Last-Event-ID").get("/events/stream"));
        assert_refused(&with("Authorization").get("/guild"));
    }
}
