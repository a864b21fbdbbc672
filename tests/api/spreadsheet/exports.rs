//! Exports.

use super::*;

const AWKWARD: [&str; 14] = [
    "=1+1",
    "+1",
    "-2",
    "@home",
    "'=1+1",
    "''=x",
    "'Tis",
    "'",
    "007",
    "123456789012345678",
    "#N/A",
    "a;=1,\"b\"",
    "1.5E+17",
    "山田🗡",
];

fn awkward_guild() -> Guild {
    let guild = Guild::new();
    for word in AWKWARD {
        let own = json!({"external_id": word, "metadata": {"note": word, "n": [1.5, null]}});
        let first = guild
            .hunter_with(merged(json!({"username": word, "name": word, "gender": word, "power": 50}), own.clone()));
        guild.create("/parties", json!({"name": word, "member_ids": [first.id, guild.hunter(60).id]}));
        guild.master.post(&first.at("adjustments"), json!({"amount_coppers": 20_305, "reason": word})).expect_ok();
        let goods = json!({"type": "escort", "name": word, "price_coppers": 10_001, "destination": word});
        let description = format!("{word}\n\t{word}");
        guild.create("/quests", merged(json!({"title": word, "description": description, "objective": goods}), own));
    }
    import(&guild.master, "quests", SAMPLE_QUESTS).expect_ok();
    guild
}

/// What should be the same in another guild: everything but ids and times.
fn portable(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|name, _| name != "id" && name != "created_at");
            fields.values_mut().for_each(|field| *field = portable(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = portable(item.take())),
        _ => {}
    }
    value
}

#[test]
fn an_export_imported_into_another_guild_gives_the_same_data() {
    let guild = awkward_guild();
    let other = guild.other_guild();

    for kind in ["hunters", "quests"] {
        let [created, ..] = counts(&import(&other.master, kind, export(&guild, kind)));
        assert_eq!(counts(&import(&guild.master, kind, export(&guild, kind))), [0, 0, created]);
    }

    for list in ["/hunters", "/parties", "/quests"] {
        assert_eq!(portable(other.master.list(list).into()), portable(guild.master.list(list).into()), "{list}");
    }
    other.assert_balanced();
}

#[test]
fn no_exported_cell_is_a_formula() {
    let guild = awkward_guild();

    for kind in ["hunters", "quests", "ledger"] {
        let cells: Vec<_> = rows(&export(&guild, kind)).into_iter().flat_map(HashMap::into_values).collect();

        assert!(cells.iter().any(|cell| cell == "'=1+1"), "{kind}");
        assert!(cells.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@', '\t', '\r'])), "{kind}");
    }
}

#[test]
fn an_export_of_many_pages_has_each_row_of_its_own_guild_once_by_id() {
    let guild = Guild::new();
    import(&guild.other_guild().master, "hunters", SAMPLE_HUNTERS).expect_ok();
    import(&guild.master, "hunters", roster(2500)).expect_ok();
    let quests: String = (0..2500).map(|n| format!("q{n},subjugation,Rat,30\n")).collect();
    import(&guild.master, "quests", "title,type,target,power\n".to_owned() + &quests).expect_ok();

    for (kind, column, prefix) in [("hunters", "username", "u"), ("quests", "title", "q"), ("ledger", "to", "Hunter ")]
    {
        let exported = rows(&export(&guild, kind)).into_iter().map(|row| row[column].clone());

        assert!(exported.eq((0..2500).map(|n| format!("{prefix}{n}"))), "{kind}");
    }
}

#[test]
fn an_export_shows_play_and_imports_back_unchanged_in_every_state() {
    let guild = Guild::new();
    let aria = guild.hunter(85);
    aria.complete(&guild.quest(Rank::B), Solo);
    aria.take(&guild.quest(Rank::C), Solo).expect_ok();

    let (quests, ledger) = (rows(&export(&guild, "quests")), rows(&export(&guild, "ledger")));

    assert_eq!([&quests[0]["state"], &quests[1]["state"], &quests[1]["status"]], ["completed", "taken", &aria.name]);
    assert_eq!(
        [&ledger[0]["kind"], &ledger[0]["amount_coppers"], &ledger[0]["from_kind"]],
        ["reward", "5000", "world"]
    );
    assert_eq!(counts(&import(&guild.master, "quests", export(&guild, "quests"))), [0, 0, 1]);
}

#[test]
fn the_ledger_and_its_export_name_who_made_each_transfer() {
    let guild = Guild::new();
    let (aria, treasurer) = (guild.hunter(50), guild.officer(&["rewards"]));
    let bot = guild.api_key("Herald").1;
    aria.complete(&guild.quest(Rank::C), Solo);
    for payer in [&treasurer.client, &bot, &bot.acting_as(&treasurer)] {
        payer.post(&aria.at("adjustments"), adjustment(1)).expect_ok();
    }

    let (file, mut listed) = (export(&guild, "ledger"), guild.master.list("/ledger"));

    let names = [aria.name.as_str(), &treasurer.name, "Herald", &treasurer.name];
    listed.sort_by_key(id);
    assert_eq!(column(&listed, "via"), [Value::Null, Value::Null, Value::Null, json!("Herald")]);
    assert_eq!(Vec::from_iter(rows(&file).iter().map(|row| row["via"].as_str())), ["", "", "", "Herald"]);
    assert_eq!(column(&listed, "by"), names);
    assert_eq!(Vec::from_iter(rows(&file).iter().map(|row| row["by"].as_str())), names);
    assert_eq!(
        String::from_utf8(file).unwrap().trim_start_matches('\u{FEFF}').lines().next().unwrap(),
        "id,kind,amount_coppers,from_kind,from_id,from,to_kind,to_id,to,memo,quest_id,created_at,by,via"
    );
}

#[test]
fn an_empty_guild_exports_a_header_as_a_download_for_the_guild_master_alone() {
    let guild = Guild::new();

    let reply = guild.master.get("/exports/quests.csv");

    assert_eq!(reply.header("content-type"), Some("text/csv; charset=utf-8"));
    assert_eq!(reply.header("content-disposition"), Some("attachment; filename=\"quests.csv\""));
    assert_eq!(reply.text().lines().count(), 1);
    guild.hunter(50).get("/exports/hunters.csv").expect_problem(403, "forbidden");
}
