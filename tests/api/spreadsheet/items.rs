//! The items sheet.

use super::*;

const STOCK: &str = "external_id,name,description,tradable,Shop price,shop_stock
rope,Rope,Fifty feet,,1 silver,
,Torch,,yes,5c,12
badge,Badge,,no,,
";

fn stocked() -> Guild {
    let guild = Guild::new();
    assert_eq!(counts(&import(&guild.master, "items", STOCK)), [3, 0, 0]);
    guild
}

fn shop(guild: &Guild) -> Vec<String> {
    let describe = |it: &Value| format!("{} {} {}", text(&it["ware"]["name"]), it["price_coppers"], it["stock"]);
    guild.master.list("/shop/items").iter().map(describe).collect()
}

#[test]
fn a_sheet_makes_items_and_their_listings_once() {
    let guild = stocked();

    assert_eq!(counts(&import(&guild.master, "items", STOCK)), [0, 0, 3]);

    let expected = json!([
        {"name": "Rope", "description": "Fifty feet", "tradable": true, "external_id": "rope"},
        {"name": "Torch", "description": null, "external_id": null},
        {"name": "Badge", "tradable": false},
    ]);
    assert_has(&json!(guild.master.list("/items")), expected);
    assert_eq!(shop(&guild), ["Rope 100 null", "Torch 5 12"]);
    assert_has(&guild.events("import.completed")[0]["data"], json!({"kind": "items", "created": 3}));
}

#[test]
fn an_item_is_matched_on_its_external_id_and_else_on_its_name() {
    let guild = stocked();
    let before = ids(&guild.master.list("/items"));

    let reply =
        import(&guild.master, "items", "external_id,name\nnew,Oil\nrope,Badge\nbadge,Cord\ntorch,TORCH\n,Rope\n");

    assert_eq!(counts(&reply), [2, 3, 0]);
    let after = guild.master.list("/items");
    assert_eq!(column(&after, "name"), ["Badge", "TORCH", "Cord", "Oil", "Rope"]);
    assert_eq!((&ids(&after)[..3], &after[1]["external_id"]), (&before[..], &json!("torch")));
    assert_eq!(shop(&guild), ["Badge 100 null", "TORCH 5 12"]);
}

#[test]
fn a_price_puts_an_item_on_sale_and_a_blank_one_takes_it_off() {
    let guild = stocked();
    let file = "name,shop_price\nRope,\nTorch,6c\nBadge,1g\n";

    let report = import(&guild.master, "items?dry_run=true", file).expect_ok();
    assert_eq!(shop(&guild), ["Rope 100 null", "Torch 5 12"]);
    assert_eq!(import(&guild.master, "items", file).expect_ok(), report);

    let values = json!([{"field": "shop_price", "old": "1 silver", "new": null}]);
    assert_eq!(
        report["changes"][0],
        json!({"row": 2, "action": "update", "name": "Rope", "fields": ["shop_price"], "values": values})
    );
    assert_eq!(shop(&guild), ["Torch 6 12", "Badge 10000 null"]);
}

#[test]
fn every_bad_row_is_named_and_nothing_is_imported() {
    let guild = stocked();
    let file =
        "external_id,name,shop_price,shop_stock\n,Oil,5,\n,Wax,,3\nrope,Torch,1s,\nx,Map,,\ny,MAP,,\nx,Pen,,\nz,,,\n";

    expect_errors(
        &import(&guild.master, "items", file),
        &[
            (2, "shop_price", "unit"),
            (3, "shop_price", "required"),
            (4, "name", "another item"),
            (6, "name", "row 5"),
            (7, "external_id", "row 5"),
            (8, "name", "required"),
        ],
    );
    assert_eq!(guild.master.list("/items").len(), 3);
}

#[test]
fn a_roster_shows_each_bag_and_does_not_import_it() {
    let guild = stocked();
    let item_ids = ids(&guild.master.list("/items"));
    guild.hunter_owning(
        json!({"loot": [{"item_id": item_ids[1], "quantity": 1}, {"item_id": item_ids[0], "quantity": 2}]}),
    );

    assert_eq!(rows(&export(&guild, "hunters"))[0]["items"], "Rope*2; Torch");
    let report = import(&guild.master, "hunters", export(&guild, "hunters")).expect_ok();
    assert_eq!(report["ignored_columns"], json!(["id", "rank", "items"]));
}

#[test]
fn a_sheet_prices_items_in_others_that_it_makes_and_gives_them_back_unchanged() {
    let guild = Guild::new();
    let file = "name,is_currency,shop_price,shop_price_items,shop_limit,shop_limit_per,shop_closes_at,shop_external_id
Sword,,,gems*5; Iron,2,weekly,2099-01-01T00:00:00Z,forge
Gems,yes,,,,,,
Iron,,3c,,,,,
";

    assert_eq!(counts(&import(&guild.master, "items", file)), [3, 0, 0]);

    let sword = json!({
        "price_text": "5 Gems and 1 × Iron", "limit": {"count": 2, "per": "week"}, "external_id": "forge",
        "closes_at": "2099-01-01T00:00:00Z",
    });
    assert_has(&guild.master.list("/shop/items")[0], sword.clone());
    for again in [file.into(), export(&guild, "items")] {
        assert_eq!(counts(&import(&guild.master, "items", again)), [0, 0, 3]);
    }
    import(&guild.master, "items", "name,shop_price,shop_stock\nSword,,4\n").expect_ok();
    assert_has(&guild.master.list("/shop/items")[0], merged(sword, json!({"stock": 4})));
    let bad = "name,shop_price,shop_price_items,shop_limit,shop_external_id\nAxe,,Gold*2,,\nBow,1c,,3,\n";
    let faults = [(2, "shop_price_items", "no item's name"), (3, "shop_limit_per", "required")];
    expect_errors(&import(&guild.master, "items", bad), &faults);
    let taken = import(&guild.master, "items?dry_run=true", "name,shop_external_id\nIron,forge\n");
    expect_errors(&taken, &[(2, "shop_external_id", "another listing")]);
    // Clearing its only price does not make it free.
    import(&guild.master, "items", "name,shop_price_items\nSword,\n").expect_ok();
    assert_eq!(shop(&guild), ["Iron 3 null"]);
}
