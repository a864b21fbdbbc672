//! Stocking the shop, and buying from it.

use crate::support::*;

fn boots(guild: &Guild, stock: Option<i64>) -> Resource {
    let ware = json!({"kind": "gear", "slot": "foot", "name": "Marsh Boots", "defense": 3});
    guild.create("/shop/items", json!({"ware": ware, "price_coppers": 100, "stock": stock}))
}

fn customer(guild: &Guild, coppers: i64) -> Hunter {
    let hunter = guild.hunter(50);
    guild.adjust(&hunter, coppers).expect_ok();
    hunter
}

#[test]
fn the_guild_master_stocks_reprices_and_withdraws_items() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let offer = json!({"ware": {"kind": "potion", "size": "large"}, "price_coppers": 70, "stock": 3});

    let reply = guild.master.post("/shop/items", offer.clone());

    let (item, path) = (reply.expect_status(201), reply.header("Location").unwrap());
    assert_has(&item, offer);
    assert_eq!(aria.list("/shop/items"), [aria.read(path)]);
    assert_has(&guild.master.patch(path, json!({"price_coppers": 80})).expect_ok(), json!({"stock": 3}));
    assert_has(
        &guild.master.patch(path, json!({"stock": null})).expect_ok(),
        json!({"price_coppers": 80, "stock": null}),
    );
    guild.master.patch(path, json!({"price_coppers": -1, "stock": -1})).expect_invalid(&["price_coppers", "stock"]);
    guild.master.delete(path).expect_status(204);
    aria.post_empty(&format!("{path}/buy")).expect_problem(404, "not_found");
}

#[test]
fn buying_gear_pays_the_treasury_lowers_the_stock_and_makes_the_piece() {
    let guild = Guild::new();
    let (aria, item) = (customer(&guild, 205), boots(&guild, Some(1)));

    let receipt = aria.post_empty(&item.at("buy")).expect_status(200);

    assert_has(&receipt, json!({"money_coppers": 105, "money_text": "1 silver 5 copper", "hero": null}));
    assert_has(&receipt["gear"], json!({"slot": "foot", "name": "Marsh Boots", "speed_increase": 7.2}));
    assert_eq!(aria.list("/hunters/me/gear"), [receipt["gear"].clone()]);
    assert_has(&aria.list("/hunters/me/ledger")[0], json!({"kind": "purchase", "amount_coppers": -100}));
    aria.post_empty(&item.at("buy")).expect_problem(409, "out_of_stock");
    assert_eq!((aria.purse(), guild.treasury()), (105, 100));
    guild.assert_balanced();
}

#[test]
fn a_potion_needs_a_hero_and_the_whole_price() {
    let guild = Guild::new();
    let offer = json!({"ware": {"kind": "potion", "size": "large"}, "price_coppers": 70, "stock": 5});
    let (aria, item) = (customer(&guild, 139), guild.create("/shop/items", offer));

    aria.post_empty(&item.at("buy")).expect_problem(404, "no_hero");
    aria.post("/hunters/me/hero", json!({"class": "mage"})).expect_ok();
    let receipt = aria.post_empty(&item.at("buy")).expect_ok();
    aria.post_empty(&item.at("buy")).expect_problem(409, "insufficient_funds");

    assert_has(&receipt, json!({"money_coppers": 69, "gear": null, "hero": {"inventory": {"large": 1}}}));
    assert_eq!(aria.read("/hunters/me/hero"), receipt["hero"]);
    assert_eq!((aria.purse(), int(&aria.read(&item.path)["stock"])), (69, 4));
}

#[test]
fn parallel_purchases_do_not_overspend() {
    let guild = Guild::new();
    let (aria, items) = (customer(&guild, 350), [boots(&guild, None), boots(&guild, None)]);

    let replies = at_once(items.iter().cycle().take(10), |item| aria.post_empty(&item.at("buy")));

    assert_winners(&replies, 3, 409, "insufficient_funds");
    assert_eq!((aria.purse(), guild.treasury(), aria.list("/hunters/me/gear").len()), (50, 300, 3));
    guild.assert_balanced();
}

#[test]
fn parallel_purchases_do_not_oversell() {
    let guild = Guild::new();
    let (crowd, item) = ([100; 10].map(|coppers| customer(&guild, coppers)), boots(&guild, Some(3)));

    let replies = at_once(&crowd, |hunter| hunter.post_empty(&item.at("buy")));

    assert_winners(&replies, 3, 409, "out_of_stock");
    for (hunter, reply) in crowd.iter().zip(&replies) {
        let expected = if reply.is_ok() { (0, 1) } else { (100, 0) };
        assert_eq!((hunter.purse(), hunter.list("/hunters/me/gear").len()), expected);
    }
    assert_eq!((guild.treasury(), int(&guild.master.read(&item.path)["stock"])), (300, 0));
    guild.assert_balanced();
}
