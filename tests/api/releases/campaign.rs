//! A guild for the recording that uses everything beyond the classic game.

use super::world::World;
use crate::support::receiver::Receiver;
use crate::support::*;

/// Returns the keyed requests that its clients may retry.
pub fn play(world: &mut World, guild: &Guild) -> Vec<Value> {
    let rulebook = json!({"time_zone": "Europe/Berlin", "gifts": true, "party.formed_by_players": true});
    guild.change_rules(rulebook).expect_ok();
    guild.master.patch("/guild", json!({"public_board": true})).expect_ok();
    let [ana, bo, cy, di, ed] = [("ana", 5), ("bo", 4), ("cy", 2), ("di", 1), ("ed", 1)].map(|(name, power)| {
        world.hunter(
            guild,
            json!({"username": name, "name": name, "power": power, "external_id": format!("chat:{name}")}),
        )
    });
    let officer =
        json!({"username": "gm", "name": "Second GM", "power": 1, "permissions": ["review", "roster", "settings"]});
    let officer = world.hunter(guild, officer);
    let character = guild.hunter_with(json!({"name": "Ana's wizard", "power": 3, "player_id": ana.id}));
    let fallen = guild.hunter(2);

    let rope = economy(guild, [&ana, &bo, &cy]);
    bo.accept(&ana.offer_party(&bo)).expect_ok();
    cy.offer_party(&di);
    let run = repeating_quests(guild, &officer, &rope, [&ana, &cy, &di]);
    sessions(guild, &rope, [&character, &cy, &di, &ed, &fallen]);
    guild.master.patch(&fallen.path, json!({"retired": true})).expect_ok();

    // A held quest keeps the terms of the rulebook that it was taken under.
    ana.take(&guild.custom_quest("tier1", json!({"external_id": "old-terms", "renown": 40})), Party).expect_ok();
    guild.change_rules(json!({"ranks.0.name": "Local heroes", "words.renown": "glory"})).expect_ok();

    officer.invite(json!({"uses": 20, "power": 2}));
    guild.master.invite(json!({"hunter_id": ed.id}));
    guild.master.join(&guild.master.invite(json!({})), "newcomer").expect_ok();
    webhooks(guild, &officer);

    world.key(guild, "scoped key", json!(["act", "review", "rewards"]), &di);
    world.key(guild, "full key", json!(PERMISSIONS), &cy);
    let award =
        |coppers: i64| json!({"reason": "Receipt", "awards": [{"hunter_id": di.id, "amount_coppers": coppers}]});
    vec![
        world.send_keyed("scoped key", "receipt-1", "/awards", award(11)),
        world.send_keyed("full key", "receipt-2", "/awards", award(12)),
        world.send_keyed("master", "receipt-3", "/awards", award(13)),
        world.send_keyed(
            "scoped key acting",
            "spend",
            "/hunters/me/spendings",
            json!({"memo": "Ale", "amount_coppers": 2}),
        ),
        world.send_keyed("gm", "approve", &run.at("approve"), Value::Null),
    ]
}

/// Returns an item.
fn economy(guild: &Guild, [ana, bo, cy]: [&Hunter; 3]) -> Resource {
    let rope = guild.create("/items", json!({"name": "Rope", "description": "Fifty feet.", "external_id": "rope"}));
    let badge = guild.create("/items", json!({"name": "Badge", "tradable": false, "metadata": {"metal": "tin"}}));
    guild.master.delete(&guild.item().path).expect_ok();
    let earned = merged(bundle(900, &rope, 9), json!({"renown": 120}));
    guild.master.award(&[(ana, earned), (bo, bundle(500, &badge, 1))], true).expect_ok();
    guild.master.award(&[(ana, coppers(-25))], true).expect_ok();
    guild.master.award(&[(cy, coppers(70))], false).expect_ok();

    let listing = json!({"ware": {"kind": "item", "item_id": rope.id}, "price_coppers": 5, "stock": 4});
    cy.post_empty(&guild.create("/shop/items", listing).at("buy")).expect_ok();
    ana.gift(cy, merged(bundle(30, &rope, 2), json!({"memo": "For the climb"}))).expect_ok();
    ana.spend(bundle(4, &rope, 1)).expect_ok();
    bo.accept(&ana.offer_trade(bo, json!({"loot": loot(&rope, 3)}), coppers(15))).expect_ok();
    ana.offer_trade(cy, coppers(8), json!({"loot": loot(&rope, 1)}));
    rope
}

/// Returns a run that waits for its review.
fn repeating_quests(guild: &Guild, officer: &Hunter, rope: &Resource, [ana, cy, di]: [&Hunter; 3]) -> Resource {
    let post = |name: &str, fields: Value| {
        let terms = json!({"external_id": name, "reward_coppers": 21, "renown": 200, "needs_review": false});
        guild.custom_quest("tier1", merged(terms, fields))
    };
    let first = post("first-step", json!({"repeat": "once", "loot": loot(rope, 1)}));
    let second = post("second-step", json!({"repeat": "once", "requires": [first.id]}));
    let daily = post("daily", merged(tasks(&[("wolf", 3), ("boar", 1)]), json!({"repeat": "day"})));
    let weekly = post("weekly", json!({"repeat": "week", "needs_review": true}));
    let always = post("always", json!({"repeat": "always", "needs_review": true, "time_limit_seconds": 3600}));

    ana.complete(&first, Party);
    ana.complete(&second, Solo);
    di.complete(&first, Solo);
    cy.take(&daily, Solo).expect_ok();
    guild.master.report(&[cy], "wolf", 3).expect_ok();
    guild.master.report(&[cy], "boar", 1).expect_ok();
    cy.submit(&daily).expect_ok();
    di.take(&daily, Solo).expect_ok();
    guild.master.report(&[di], "wolf", 2).expect_ok();

    let hand_in = |hunter: &Hunter, quest: &Resource, mode| {
        let run = Resource::quest_in(&hunter.take(quest, mode));
        hunter.post(&run.at("submit"), json!({"result": "Done."})).expect_ok();
        run
    };
    hand_in(ana, &weekly, Party);
    officer.post(&hand_in(cy, &always, Solo).at("reject"), json!({"note": "Not yet."})).expect_ok();
    hand_in(ana, &always, Solo)
}

fn sessions(guild: &Guild, rope: &Resource, [wizard, cy, di, ed, fallen]: [&Hunter; 5]) {
    let post = |name: &str, seats: i64, hunters: &[&Hunter]| {
        let day = if name == "full" { 30 } else { 23 };
        let terms = json!({"external_id": name, "seats": seats, "reward_coppers": 101, "max_power_each": 4});
        let session =
            guild.custom_quest("tier1", merged(terms, json!({"starts_at": format!("2127-01-{day}T18:30:00Z")})));
        hunters.iter().for_each(|hunter| drop(hunter.sign_up(&session).expect_status(201)));
        session
    };
    let award = json!({"hunter_id": cy.id, "amount_coppers": 7, "loot": loot(rope, 2)});
    let ruling = json!({"result": "The wight is laid.", "renown": 150, "awards": [award]});
    guild.master.settle(&post("played", 3, &[wizard, cy, fallen]), ruling).expect_ok();
    guild.master.start(&post("started", 2, &[cy, ed]), json!({})).expect_ok();
    post("full", 2, &[di, wizard, ed]);
}

/// Paused, so that no server that opens the recording calls them.
fn webhooks(guild: &Guild, officer: &Hunter) {
    let receiver = Receiver::accepting();
    for (maker, fields) in
        [(&guild.master, json!({"types": ["hero.*"]})), (&officer.client, json!({"format": "discord"}))]
    {
        let webhook = maker.make("/webhooks", merged(json!({"url": receiver.url}), fields));
        maker.post_empty(&webhook.at("test")).expect_ok();
        maker.patch(&webhook.path, json!({"paused": true})).expect_ok();
    }
}
