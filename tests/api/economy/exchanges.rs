//! Listings that ask items, give bundles, limit their buyers or open for a time.

use super::*;
use crate::spreadsheet::import;

const SHOP: &str = "/shop/items";

fn item(guild: &Guild, name: &str) -> Resource {
    guild.create("/items", json!({"name": name, "currency": name == "Gems"}))
}

/// A bundle with these contents, which is free unless `terms` has a price.
pub fn offer(contents: Value, terms: Value) -> Value {
    merged(json!({"ware": merged(json!({"kind": "bundle", "name": "Parcel"}), contents), "price_coppers": 0}), terms)
}

fn sale_of(item: &Resource, terms: Value) -> Value {
    merged(json!({"ware": {"kind": "item", "item_id": item.id}}), terms)
}

fn roll(weight: i64, item: &Resource, quantity: i64) -> Value {
    json!({"weight": weight, "item_id": item.id, "quantity": quantity})
}

fn buy(buyer: &Client, listing: &Resource, quantity: i64) -> Reply {
    buyer.post(&listing.at("buy"), json!({"quantity": quantity}))
}

#[test]
fn a_price_in_money_and_items_is_paid_whole_or_not_at_all() {
    let guild = Guild::new();
    let [gems, iron, sword] = ["Gems", "Iron", "Sword"].map(|name| item(&guild, name));
    let price = json!([{"item_id": gems.id, "quantity": 5}, {"item_id": iron.id, "quantity": 3}]);
    let terms = json!({"price_coppers": 100, "price_items": price, "stock": 9, "external_id": "forge"});
    let forge = guild.create(SHOP, sale_of(&sword, terms));
    let owned = json!([{"item_id": gems.id, "quantity": 15}, {"item_id": iron.id, "quantity": 8}]);
    let aria = guild.hunter_owning(json!({"amount_coppers": 300, "loot": owned}));

    buy(&aria, &forge, 3).expect_problem(409, "not_enough_items");
    aria.post(&forge.at("buy"), json!({"price_items": loot(&gems, 5)})).expect_problem(409, "price_changed");
    let receipt = aria.post(&forge.at("buy"), json!({"quantity": 2, "price_coppers": 100, "price_items": price}));

    let paid = json!({"amount_coppers": 200, "loot": [{"name": "Gems", "quantity": 10}, {"quantity": 6}]});
    assert_has(&receipt.expect_ok(), json!({"paid": paid, "received": {"loot": loot(&sword, 2)}, "draws": []}));
    assert_eq!([&gems, &iron, &sword].map(|it| aria.wealth(it)), [(100, 5), (100, 2), (100, 2)]);
    let listed = json!(aria.list("/shop/items?external_id=forge"));
    assert_has(&listed, json!([{"price_text": "1 silver, 5 Gems and 3 × Iron", "stock": 7, "mine": null}]));
    let event = json!({"quantity": 2, "price_text": "2 silver, 10 Gems and 6 × Iron", "item_external_id": "forge"});
    assert_has(&event_data(&aria, "shop.purchased"), json!([event]));
    guild.master.post(SHOP, sale_of(&iron, json!({"price_coppers": 1, "external_id": "forge"}))).expect_status(409);
    guild.assert_balanced();
}

#[test]
fn selling_back_pays_from_outside_and_earns_nothing() {
    let guild = Guild::new();
    let pelt = item(&guild, "Pelt");
    let furrier = guild.create(SHOP, offer(coppers(7), json!({"price_coppers": null, "price_items": loot(&pelt, 1)})));
    let aria = guild.hunter_owning(bundle(0, &pelt, 5));

    buy(&guild.master.acting_as(&aria), &furrier, 4).expect_ok();

    assert_eq!((aria.wealth(&pelt), guild.treasury()), ((28, 1), 0));
    assert_has(&aria.list("/hunters/me/ledger")[0], json!({"kind": "sale", "amount_coppers": 28, "memo": "Parcel"}));
    assert_eq!(aria.list("/leaderboard")[0]["earned_coppers"], 0);
    assert_says(&aria.told_of("shop.purchased"), &["4 × Parcel with 4 × Pelt of yours. You got 28 copper."], &[]);
    guild.assert_balanced();
}

#[test]
fn a_currency_is_listed_for_a_hunter_who_has_none() {
    let guild = Guild::new();
    let [gems, rope] = ["Gems", "Rope"].map(|name| item(&guild, name));
    let aria = guild.hunter_owning(bundle(0, &rope, 2));
    let currencies = || column(&aria.list("/hunters/me/items?currency=true"), "quantity");

    assert_eq!(currencies(), [0]);
    assert_has(&guild.master.patch(&rope.path, json!({"currency": true})).expect_ok(), json!({"currency": true}));
    assert_eq!(currencies(), [0, 2]);
    guild.master.patch(&gems.path, json!({"currency": false})).expect_ok();
    assert_eq!(currencies(), [2]);
}

#[test]
fn each_chest_draws_by_the_shown_odds_and_a_replay_draws_nothing() {
    let guild = Guild::new();
    let [dust, ruby] = ["Dust", "Ruby"].map(|name| item(&guild, name));
    let contents = json!({"loot": loot(&dust, 1), "rolls": [roll(3, &dust, 2), roll(1, &ruby, 1)]});
    let chest = guild.create(SHOP, offer(contents, json!({"price_coppers": 1})));
    let aria = guild.hunter_owning(coppers(5000));
    let once = aria.with_header("Idempotency-Key", "chest");

    let receipt = buy(&once, &chest, 1000).expect_ok();

    assert_eq!(column(items(&aria.read(&chest.path)["ware"]["rolls"]), "chance"), [0.75, 0.25]);
    let rubies = column(items(&receipt["draws"]), "name").iter().map(|name| i64::from(name == "Ruby")).sum::<i64>();
    // Seven standard deviations.
    assert!((150..=350).contains(&rubies), "{rubies} rubies");
    assert_eq!(buy(&once, &chest, 1000).expect_ok(), receipt);
    assert_eq!([&dust, &ruby].map(|it| aria.wealth(it)), [(4000, 1000 + 2 * (1000 - rubies)), (4000, rubies)]);
    buy(&aria, &chest, 1001).expect_invalid(&["quantity"]);
    guild.assert_balanced();
}

#[test]
fn a_full_stack_of_one_outcome_cannot_be_used_to_draw_again() {
    let guild = Guild::new();
    let [dust, ruby] = ["Dust", "Ruby"].map(|name| item(&guild, name));
    let chest = guild.create(SHOP, offer(json!({"rolls": [roll(1, &dust, 1), roll(1_000_000, &ruby, 1)]}), json!({})));
    let aria = guild.hunter_owning(bundle(0, &dust, MAX_OF_AN_ITEM - 1));

    buy(&aria, &chest, 2).expect_problem(409, "balance_limit");
    buy(&aria, &chest, 1).expect_ok();
}

#[test]
fn the_largest_order_is_refused_and_overflows_nothing() {
    let guild = Guild::new();
    let (gems, most) = (item(&guild, "Gems"), 1_000_000_000_000_i64);
    let aria = guild.hunter_owning(bundle(5, &gems, 5));
    for (contents, terms, code) in [
        (coppers(1), json!({"price_coppers": most}), "insufficient_funds"),
        (coppers(1), json!({"price_items": loot(&gems, MAX_OF_AN_ITEM)}), "not_enough_items"),
        (coppers(most), json!({"limit": {"count": 1_000_000, "per": "ever"}}), "balance_limit"),
        (bundle(0, &gems, MAX_OF_AN_ITEM), json!({"limit": {"count": 1_000_000, "per": "ever"}}), "balance_limit"),
    ] {
        buy(&aria, &guild.create(SHOP, offer(contents, terms)), 1_000_000).expect_problem(409, code);
    }
    assert_eq!(aria.wealth(&gems), (5, 5));
}

#[test]
fn several_pieces_and_potions_are_bought_at_once() {
    let guild = Guild::new();
    let aria = guild.hunter_owning(coppers(50));
    aria.post("/hunters/me/hero", json!({"class": "mage"})).expect_ok();
    let wares = [
        json!({"kind": "gear", "slot": "head", "name": "Cap", "defense": 1}),
        json!({"kind": "potion", "size": "large"}),
    ];
    let [caps, potions] = wares.map(|ware| guild.create(SHOP, json!({"ware": ware, "price_coppers": 10, "stock": 3})));

    buy(&aria, &caps, 4).expect_problem(409, "out_of_stock");
    let pieces = buy(&aria, &caps, 3).expect_ok()["received"]["gear_ids"].clone();

    assert_eq!(pieces, json!(ids(&aria.list("/hunters/me/gear"))));
    assert_has(&buy(&aria, &potions, 2).expect_ok(), json!({"money_coppers": 0, "hero": {"inventory": {"large": 2}}}));
}

#[test]
fn a_limit_counts_each_hunters_purchases_in_the_guilds_own_day() {
    let guild = TestGuild::new();
    let noon = guild.set_zone_to_noon();
    let midnight = noon.with_time(chrono::NaiveTime::MIN).unwrap() + chrono::TimeDelta::days(1);
    let daily = guild.create(SHOP, offer(coppers(10), json!({"limit": {"count": 3, "per": "day"}})));
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let set_limit = |count, per| guild.master.patch(&daily.path, json!({"limit": {"count": count, "per": per}}));

    buy(&aria, &daily, 2).expect_ok();
    let refusal = buy(&aria, &daily, 2).expect_problem(409, "limit_reached");
    assert_eq!(time(&refusal["available_at"]), midnight);
    assert_eq!(aria.read(&daily.path)["mine"], json!({"left": 1, "available_at": refusal["available_at"]}));
    assert_eq!(bram.list(SHOP)[0]["mine"], json!({"left": 3, "available_at": null}));

    guild.database.let_days_pass(1);
    buy(&aria, &daily, 3).expect_ok();
    set_limit(6, "ever").expect_ok();
    buy(&aria, &daily, 1).expect_ok();
    assert_eq!(buy(&aria, &daily, 1).expect_problem(409, "limit_reached")["available_at"], Value::Null);
    set_limit(1, "day").expect_ok();
    guild.assert_balanced();

    guild.database.connect().execute("UPDATE purchases SET quantity = 3, received = 0 WHERE quantity = 1");
    let problems = guild.master.read("/ledger/audit")["problems"].clone();
    assert_eq!(column(items(&problems), "code"), ["limit_exceeded", "sale_mismatch"]);
}

#[test]
fn a_character_who_is_out_of_play_gets_no_share_of_a_limit() {
    let guild = Guild::with_preset("tabletop");
    let sam = guild.hunter(1);
    let gift = guild.create(SHOP, offer(coppers(10), json!({"limit": {"count": 1, "per": "ever"}})));
    let rope = guild.create(SHOP, sale_of(&item(&guild, "Rope"), json!({"price_coppers": 0})));
    let made = id(&sam.post("/hunters/me/characters", json!({"name": "Tobin"})).expect_status(201));
    let tobin = sam.with_header("Act-As-Hunter", made);

    buy(&tobin, &gift, 1).expect_problem(409, "pending");
    guild.master.patch(&format!("/hunters/{made}"), json!({"retired": true})).expect_ok();
    buy(&tobin, &gift, 1).expect_problem(409, "retired");

    buy(&tobin, &rope, 1).expect_ok();
    buy(&sam, &gift, 1).expect_ok();
}

#[test]
fn money_for_nothing_needs_a_limit_or_a_stock_however_it_comes_about() {
    let guild = Guild::new();
    let rope = item(&guild, "Rope");
    guild.master.post(SHOP, offer(coppers(1), json!({}))).expect_invalid(&["limit"]);
    guild.master.post(SHOP, offer(coppers(6), json!({"price_coppers": 5}))).expect_invalid(&["limit"]);
    let gift = guild.create(SHOP, offer(coppers(1), json!({"stock": 5})));
    guild.master.patch(&gift.path, json!({"stock": null})).expect_invalid(&["limit"]);

    let selling = guild.create(SHOP, sale_of(&rope, json!({"price_coppers": 5})));
    let buying_back = |amount| offer(coppers(amount), json!({"price_items": loot(&rope, 1)}));
    let refusal = guild.master.post(SHOP, buying_back(6)).expect_problem(422, "validation_failed");
    assert_says(&refusal["errors"][0]["message"], &["money from nothing", "Rope"], &[]);
    guild.create(SHOP, buying_back(5));
    guild.master.patch(&selling.path, json!({"price_coppers": 4})).expect_invalid(&["limit"]);
    for path in ["items", "items?dry_run=true"] {
        import(&guild.master, path, "name,shop_price\nRope,4c\n").expect_invalid(&["shop_price"]);
    }
    import(&guild.master, "items", "name,shop_price,shop_limit,shop_limit_per\nRope,4c,2,daily\n").expect_ok();
    guild.master.patch(&selling.path, json!({"limit": null})).expect_invalid(&["limit"]);
    guild.master.patch(&selling.path, json!({"limit": null, "closes_at": in_hours(-1)})).expect_ok();
    import(&guild.master, "items", "name,shop_price\nRope,3c\n").expect_ok();
    guild.master.patch(&selling.path, json!({"closes_at": in_hours(1)})).expect_invalid(&["limit"]);
}

#[test]
fn a_listing_names_only_items_that_exist_and_keeps_them() {
    let guild = Guild::new();
    let [gems, dust, ruby] = ["Gems", "Dust", "Ruby"].map(|name| item(&guild, name));
    let contents = json!({"loot": loot(&dust, 1), "rolls": [roll(1, &ruby, 1)]});
    let body = offer(contents, json!({"price_items": loot(&gems, 1)}));
    let chest = guild.create(SHOP, body.clone());

    for item in [&gems, &dust, &ruby] {
        assert_says(&guild.master.delete(&item.path).expect_problem(409, "item_in_use")["detail"], &["Parcel"], &[]);
    }
    guild.master.delete(&chest.path).expect_status(204);
    for item in [&gems, &dust, &ruby] {
        guild.master.delete(&item.path).expect_status(204);
    }
    let unknown = ["price_items.0.item_id", "ware.loot.0.item_id", "ware.rolls.0.item_id"];
    guild.master.post(SHOP, body).expect_invalid(&unknown);
    guild.master.post(SHOP, offer(json!({}), json!({}))).expect_invalid(&["ware.amount_coppers"]);
}

#[test]
fn an_edit_an_import_or_a_deletion_drops_no_announcement_that_is_due() {
    let guild = TestGuild::new();
    let (rope, aria) = (item(&guild, "Rope"), guild.hunter(50));
    let sale = guild.create(SHOP, sale_of(&rope, json!({"price_coppers": 1, "opens_at": in_hours(1)})));
    let heard = || column(&aria.list("/events?type=shop.item_opened,shop.item_closed"), "type");
    // The request that follows this nearly always comes before the background job.
    let close_at = |time: &str| {
        let times = format!("opens_at = now() - interval '1 hour', closes_at = {time}, announce_at = now()");
        guild.database.connect().execute(&format!("UPDATE shop_items SET {times}"));
    };

    close_at("NULL");
    guild.master.patch(&sale.path, json!({"stock": 5})).expect_ok();
    assert_eq!(heard(), ["shop.item_opened"]);

    close_at("now()");
    import(&guild.master, "items", "name,shop_price\nRope,9 copper\n").expect_ok();
    assert_eq!(guild.master.read(&sale.path)["price_coppers"], 9);
    eventually("the closing is announced", || heard().len() == 2);

    close_at("NULL");
    guild.master.delete(&sale.path).expect_status(204);
    assert_eq!(heard(), ["shop.item_opened", "shop.item_closed", "shop.item_opened"]);
}

#[test]
fn a_listing_outside_its_window_is_hidden_and_refused_and_its_opening_is_announced() {
    let guild = TestGuild::new();
    let (rope, aria) = (item(&guild, "Rope"), guild.hunter(50));
    let window =
        |opens, closes| json!({"price_coppers": 0, "opens_at": in_hours(opens), "closes_at": in_hours(closes)});
    guild.master.post(SHOP, sale_of(&rope, window(2, 1))).expect_invalid(&["closes_at"]);
    let sale = guild.create(SHOP, sale_of(&rope, window(1, 3)));
    let heard = || column(&aria.list("/events?type=shop.*"), "type");
    let let_two_hours_pass = || {
        let earlier =
            ["opens_at", "closes_at", "announce_at"].map(|time| format!("{time} = {time} - interval '2 hours'"));
        guild.database.connect().execute(&format!("UPDATE shop_items SET {}", earlier.join(", ")));
    };

    let refusal = buy(&aria, &sale, 1).expect_problem(409, "not_open");
    assert_eq!(refusal["available_at"], guild.master.read(&sale.path)["opens_at"]);
    aria.get(&sale.path).expect_problem(404, "not_found");
    assert_eq!([aria.list(SHOP).len(), guild.master.list("/shop/items?open=true").len(), heard().len()], [0; 3]);
    assert_eq!(guild.master.list(SHOP).len(), 1);

    let_two_hours_pass();
    eventually("the opening is announced", || heard() == ["shop.item_opened"]);
    buy(&aria, &sale, 1).expect_ok();

    let_two_hours_pass();
    assert_eq!(buy(&aria, &sale, 1).expect_problem(409, "not_open")["available_at"], Value::Null);
    eventually("the closing is announced", || heard().contains(&json!("shop.item_closed")));
    assert_eq!((aria.list(SHOP).len(), heard().len()), (0, 3));
}
