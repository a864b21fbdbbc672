//! A write acts only on what its sender saw: `If-Match`, and the price of a purchase.

use crate::support::*;

/// The sender, the method, the path, the body, and the resource whose ETag guards it.
type Write<'a> = (&'a Client, &'a str, String, Value, &'a str);

/// In order, each is refused under another ETag and changes nothing, and then succeeds under its resource's.
fn assert_guarded(guild: &Guild, writes: &[Write]) {
    for (client, method, path, body, resource) in writes {
        let request = client.request(method, path);
        let request = if body.is_null() { request } else { request.json(body) };
        let (before, tag) = (guild.master.read(resource), client.etag(resource));

        request.clone().header("If-Match", "\"stale\"").send().expect_problem(412, "precondition_failed");

        assert_eq!(guild.master.read(resource), before, "{method} {path}");
        request.header("If-Match", tag).send().expect_ok();
    }
}

fn cap_for_sale(guild: &Guild, price: i64) -> Resource {
    let ware = json!({"kind": "gear", "slot": "head", "name": "Cap", "defense": 1});
    guild.create("/shop/items", json!({"ware": ware, "price_coppers": price, "stock": 5}))
}

#[test]
fn every_write_to_one_resource_honours_if_match() {
    let guild = Guild::new();
    let (hunter, master) = (guild.hunter(50), &guild.master);
    let (quest, item) = (guild.quest_with(Rank::C, json!({"needs_review": true})), cap_for_sale(&guild, 1));
    let piece = guild.create(&hunter.at("gear"), json!({"slot": "head", "name": "Hood", "defense": 2}));
    let (aria, hero, loadout) = (&hunter.client, hunter.at("hero"), hunter.at("loadout"));
    aria.post(&hero, json!({"class": "mage"})).expect_ok();

    assert_guarded(
        &guild,
        &[
            (aria, "POST", quest.at("take"), json!({"mode": "solo"}), &quest.path),
            (aria, "POST", quest.at("abandon"), json!(null), &quest.path),
            (aria, "POST", quest.at("take"), json!({"mode": "solo"}), &quest.path),
            (aria, "POST", quest.at("submit"), json!({"result": "Daisies"}), &quest.path),
            (master, "POST", quest.at("reject"), json!({"note": "No"}), &quest.path),
            (aria, "POST", quest.at("submit"), json!(null), &quest.path),
            (master, "POST", quest.at("approve"), json!(null), &quest.path),
            (master, "PATCH", "/guild".into(), json!({"name": "The Boar"}), "/guild"),
            (master, "POST", "/guild/adjustments".into(), adjustment(5), "/guild"),
            (master, "POST", hunter.at("adjustments"), adjustment(5), &hunter.path),
            (master, "PATCH", hero.clone(), json!({"level": 2}), &hero),
            (master, "POST", hunter.at("hero/damage"), json!({"amount": 50}), &hero),
            (master, "POST", hunter.at("hero/experience"), json!({"amount": 5}), &hero),
            (aria, "POST", hunter.at("hero/potion"), json!({"size": "small"}), &hero),
            (aria, "POST", hunter.at("hero/magic-heal"), json!(null), &hero),
            (aria, "POST", hero.clone(), json!({"class": "archer", "overwrite": true}), &hero),
            (master, "DELETE", hero.clone(), json!(null), &hero),
            (master, "PATCH", item.path.clone(), json!({"stock": 9}), &item.path),
            (aria, "POST", item.at("buy"), json!(null), &item.path),
            (master, "DELETE", item.path.clone(), json!(null), &item.path),
            (aria, "PUT", hunter.at("loadout/head"), json!({"gear_id": piece.id}), &loadout),
            (aria, "DELETE", hunter.at("loadout/head"), json!(null), &loadout),
            (aria, "DELETE", piece.path.clone(), json!(null), &piece.path),
        ],
    );

    assert_eq!((aria.purse(), guild.treasury()), (50 + 5 - 1, 5 + 1));
    guild.assert_balanced();
}

#[test]
fn a_review_with_a_stale_etag_is_not_applied_to_another_hunters_work() {
    let guild = Guild::new();
    let (aria, bram, quest) =
        (guild.hunter(50), guild.hunter(50), guild.quest_with(Rank::C, json!({"needs_review": true})));
    aria.complete(&quest, Solo);
    let reviewer = guild.master.with_header("If-Match", guild.master.etag(&quest.path));
    aria.abandon(&quest).expect_ok();
    bram.complete(&quest, Solo);

    for (step, body) in [("approve", json!({})), ("reject", json!({"note": "No"})), ("abandon", json!({}))] {
        reviewer.post(&quest.at(step), body).expect_problem(412, "precondition_failed");
    }

    assert_has(&bram.read(&quest.path), json!({"state": "submitted", "taken_by": {"id": bram.id}}));
    assert_eq!(bram.purse(), 0);
}

#[test]
fn a_retry_is_replayed_although_its_first_attempt_changed_the_etag() {
    let guild = Guild::new();
    let (aria, quest, item) = (guild.hunter(50), guild.quest(Rank::C), cap_for_sale(&guild, 1));

    for (client, path, body, resource) in [
        (&aria.client, quest.at("take"), json!({"mode": "solo"}), &quest.path),
        (&aria.client, quest.at("submit"), json!({}), &quest.path),
        (&aria.client, item.at("buy"), json!({}), &item.path),
        (&guild.master, aria.at("adjustments"), adjustment(5), &aria.path),
    ] {
        let client = client.with_header("If-Match", client.etag(resource)).with_header("Idempotency-Key", &path);
        let (first, again) = (client.post(&path, body.clone()), client.post(&path, body));

        assert_eq!(again.expect_ok(), first.expect_ok());
        assert_eq!(again.header("Idempotency-Replayed"), Some("true"), "{path}");
    }
}

#[test]
fn an_etag_that_a_compressing_proxy_rewrote_still_matches() {
    let guild = Guild::new();
    let aria = guild.hunter(50);

    for (age, form) in (1..).zip(["W/\"HASH\"", "\"HASH-gzip\"", "W/\"HASH-gzip\"", "\"other\", W/\"HASH\""]) {
        let tag = form.replace("HASH", aria.etag(&aria.path).trim_matches('"'));
        let (reader, editor) = (aria.with_header("If-None-Match", &tag), guild.master.with_header("If-Match", &tag));

        reader.get(&aria.path).expect_status(304);
        editor.patch(&aria.path, json!({"age": age})).expect_ok();
        editor.patch(&aria.path, json!({"age": 99})).expect_problem(412, "precondition_failed");
        assert_eq!(reader.read(&aria.path)["age"], age);
    }
}

#[test]
fn a_purchase_that_names_a_price_pays_that_price_or_nothing() {
    let guild = Guild::new();
    let (aria, item) = (guild.hunter(50), cap_for_sale(&guild, 10));
    let buy = |price: Value| aria.post(&item.at("buy"), json!({"price_coppers": price}));
    guild.adjust(&aria, 1000).expect_ok();
    guild.master.patch(&item.path, json!({"price_coppers": 900})).expect_ok();

    for price in [0, 10, 899, 901] {
        assert_says(&buy(json!(price)).expect_problem(409, "price_changed")["detail"], &["9 silver"], &[]);
    }
    buy(json!(-1)).expect_invalid(&["price_coppers"]);

    assert_eq!((aria.purse(), int(&aria.read(&item.path)["stock"])), (1000, 5));
    assert_eq!(buy(json!(900)).expect_ok()["money_coppers"], 100);
    buy(json!(10)).expect_problem(409, "price_changed");
}
