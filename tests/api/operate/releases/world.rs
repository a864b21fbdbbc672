//! Two guilds that use every feature, and hold nothing that the passing of time would change.

use super::answers::{Actors, send_keyed, sign_in};
use crate::support::*;

const ROSTER: &str = "username,name,power,gender,age,party,external_id,money,metadata
aria,Aria Nightwind,100,female,27,Dawn Patrol,player-1,2 gold 50 silver,\"{\"\"chat\"\":\"\"aria#1\"\"}\"
bram,Bram Stonehand,100,male,41,Dawn Patrol,,1g 20s,
cleo,Cléo Marchand,100,female,33,Dawn Patrol,player-3,1.5 gp,
dov,\"Dov, the Quiet\",65,male,19,,,75 silver,
finn,=Finn O'Dare,30,,,,007,40 copper,
";

const BOARD: &str = "external_id,title,type,target,rarity,value,price,destination,power,reward,time_limit_seconds
open,Rats in the miller’s loft,subjugation,Rat king,,,,,45,80 copper,3600
silk,Silk for Cléo,escort,Silk,,,60 gold,Port Ash,,2g 50s,
sunroot,The last sunroot,gathering,Sunroot,mythical,900,,,,,
";

struct World<'a> {
    guild: &'a TestGuild,
    slug: Value,
    actors: Value,
}

/// Plays, and gives what the clients keep: `clients.json`.
pub fn play(guild: &TestGuild) -> Value {
    let mut world = World { guild, slug: guild.master.read("/guild")["slug"].clone(), actors: json!({}) };
    world.remember("master", "guildmaster", MASTER_PASSWORD);
    let master = json!({"name": "Old Marrow", "gender": "female", "age": 71});
    guild.master.patch("/guild", json!({"name": "The Gilded Boar", "master": master})).expect_ok();
    for (sheet, rows) in [("hunters", ROSTER), ("quests", BOARD)] {
        guild.master.request("POST", &format!("/imports/{sheet}")).body("text/csv", rows).send().expect_ok();
    }
    let [aria, bram, cleo, dov, finn] = ["aria", "bram", "cleo", "dov", "finn"].map(|name| world.imported(name));

    heroes(guild, [&aria, &bram, &cleo, &finn]);
    let potion = shop_and_gear(guild, &aria);
    quests(guild, [&aria, &bram, &cleo, &dov]);
    departures(guild, &dov);
    world.awkward_names();
    world.rivals();

    guild.master.delete(&guild.api_key("Retired bot").0.path).expect_ok();
    let key = guild.api_key("Herald").0.json["key"].clone();
    world.actors["key"] = json!({"key": key});
    world.actors["key as finn"] = json!({"key": key, "act_as": finn.id});
    let retries = keyed_requests(guild, &sign_in(&guild.server, &world.actors), &potion);

    finn.press("/auth/logout").expect_ok();
    let refresh_token = guild.anonymous().refresh(&aria.tokens).expect_ok()["refresh_token"].clone();
    json!({"actors": world.actors, "refresh_token": refresh_token, "retries": retries})
}

impl World<'_> {
    fn remember(&mut self, actor: &str, username: &str, password: &str) {
        self.actors[actor] = json!({"login": {"guild": self.slug, "username": username, "password": password}});
    }

    fn imported(&mut self, username: &str) -> Hunter {
        let found = id(&self.guild.master.list(&format!("/hunters?username={username}"))[0]);
        let password = format!("the password of {username}");
        self.guild.master.patch(&format!("/hunters/{found}"), json!({"password": password})).expect_ok();
        self.remember(username, username, &password);
        self.guild.sign_in(found)
    }

    /// Names that the first release accepted, and that stricter rules would refuse or take for the same.
    fn awkward_names(&mut self) {
        let [twin, marked, lone, blank] = [
            ("twin", "twin", "Plain Twin"),
            ("marked twin", "twin\u{200E}", "Marked Twin"),
            ("lone", "lone\u{200E}", "Rēna"),
            ("blank", "blank", "\u{200B}"),
        ]
        .map(|(actor, username, name)| {
            let password = format!("the password of {actor}");
            self.remember(actor, username, &password);
            self.guild.hunter_with(json!({"username": username, "name": name, "password": password}))
        });
        for (name, members) in [("Echo", [twin.id, lone.id]), ("Echo\u{200B}", [marked.id, blank.id])] {
            let party = json!({"name": name, "member_ids": members, "external_id": name, "metadata": {"banner": 2}});
            self.guild.create("/parties", party);
        }
        self.guild.quest_with(Rank::B, json!({"title": "Two\u{2028}lines", "external_id": "two-lines"}));
        blank.complete(&self.guild.quest(Rank::B), Party);
    }

    /// A second guild, which uses the first one's names and external ids again.
    fn rivals(&mut self) {
        let rivals = self.guild.other_guild();
        self.slug = rivals.master.read("/guild")["slug"].clone();
        self.remember("rival master", "guildmaster", MASTER_PASSWORD);
        let password = "the rival's password";
        self.remember("rival aria", "aria", password);
        let aria = rivals.hunter_with(json!({"username": "aria", "password": password, "external_id": "player-1"}));
        rivals.create("/parties", json!({"name": "Dawn Patrol", "member_ids": [aria.id, rivals.hunter(45).id]}));
        aria.complete(&rivals.quest_with(Rank::B, json!({"external_id": "open", "reward_coppers": 5001})), Party);
        rivals.quest(Rank::C);
    }
}

fn heroes(guild: &Guild, [archer, warrior, mage, unlucky]: [&Hunter; 4]) {
    let give = |hunter: &Hunter, what: &str, amount: i64| {
        guild.master.post(&hunter.at(&format!("hero/{what}")), json!({"amount": amount})).expect_ok();
    };
    for (hunter, class) in [(archer, "archer"), (warrior, "warrior"), (mage, "mage"), (unlucky, "mage")] {
        hunter.post(&hunter.at("hero"), json!({"class": class})).expect_ok();
        give(hunter, "damage", 35);
    }
    give(archer, "experience", 1001);
    warrior.post(&warrior.at("hero/potion"), json!({"size": "small"})).expect_ok();
    mage.press(&mage.at("hero/magic-heal")).expect_ok();
    guild.master.patch(&mage.at("hero"), json!({"inventory": {"large": 3}})).expect_ok();
    give(unlucky, "damage", 100);
    unlucky.post(&unlucky.at("hero"), json!({"class": "warrior"})).expect_ok();
    guild.master.delete(&unlucky.at("hero")).expect_ok();
}

/// Gives a potion that is still for sale.
fn shop_and_gear(guild: &Guild, buyer: &Hunter) -> Resource {
    let wear = |slot: &str, piece: &Value| {
        buyer.put(&buyer.at(&format!("loadout/{slot}")), json!({"gear_id": piece["id"]})).expect_ok();
    };
    let piece = |slot: &str| json!({"slot": slot, "name": format!("Oak {slot} guard"), "defense": 12});
    let sell = |ware: Value, price: i64, stock: Option<i64>| {
        guild.create("/shop/items", json!({"ware": ware, "price_coppers": price, "stock": stock}))
    };
    for slot in ["head", "torso", "leg", "foot"] {
        wear(slot, &guild.create(&buyer.at("gear"), piece(slot)).json);
    }
    let [_spare, lost] = ["head", "foot"].map(|slot| guild.create(&buyer.at("gear"), piece(slot)));
    buyer.delete(&lost.path).expect_ok();

    let bracers = sell(merged(piece("arm"), json!({"kind": "gear"})), 75, Some(1));
    wear("arm", &buyer.press(&bracers.at("buy")).expect_ok()["gear"]);
    let [free, withdrawn, potion] =
        ["small", "medium", "large"].map(|size| sell(json!({"kind": "potion", "size": size}), 0, None));
    buyer.press(&free.at("buy")).expect_ok();
    guild.master.delete(&withdrawn.path).expect_ok();
    guild.master.patch(&potion.path, json!({"price_coppers": 30, "stock": 9})).expect_ok();
    potion
}

/// The first three are a party.
fn quests(guild: &TestGuild, [aria, bram, cleo, dov]: [&Hunter; 4]) {
    let reviewed = |rank: Rank, name: &str, limit: Option<i64>| {
        guild.quest_with(rank, json!({"external_id": name, "needs_review": true, "time_limit_seconds": limit}))
    };
    let wyvern = json!({
        "objective": {"type": "subjugation", "name": "Wyvern", "power": 320},
        "reward_coppers": 10 * GOLD + 1,
        "description": "It nests above the \"north\" road.\n\tDo not go at noon; \\N 🐉",
        "external_id": "勇者-1",
        "metadata": {"map": [3, 4], "ratio": 0.1, "none": null},
        "time_limit_seconds": 3600,
    });
    aria.complete(&guild.quest_with(Rank::S, wyvern), Party);
    let salt = json!({"objective": {"type": "escort", "name": "Salt", "price_coppers": 12 * GOLD}});
    bram.complete(&guild.quest_with(Rank::B, salt), Solo);
    let approved = reviewed(Rank::A, "approved", None);
    cleo.take(&approved, Party).expect_ok();
    cleo.post(&approved.at("submit"), json!({"result": "Nine petals."})).expect_ok();
    guild.master.press(&approved.at("approve")).expect_ok();
    guild.master.patch(&approved.path, json!({"title": "Petals for the MILLER"})).expect_ok();
    for (rank, mode) in [(Rank::C, Solo), (Rank::A, Party)] {
        let deleted = guild.quest(rank);
        aria.complete(&deleted, mode);
        guild.master.delete(&deleted.path).expect_ok();
    }

    let abandoned = guild.quest(Rank::C);
    dov.take(&abandoned, Solo).expect_ok();
    dov.abandon(&abandoned).expect_ok();
    let mut stream = guild.master.stream();
    dov.take(&guild.quest_with(Rank::C, json!({"time_limit_seconds": 1})), Solo).expect_ok();
    stream.until("quest.expired");

    bram.take(&guild.quest_with(Rank::A, json!({"external_id": "held-by-party"})), Party).expect_ok();
    bram.complete(&reviewed(Rank::S, "submitted-by-party", None), Party);
    cleo.complete(&reviewed(Rank::B, "submitted-solo", Some(3600)), Solo);
    let rejected = reviewed(Rank::C, "rejected", None);
    dov.complete(&rejected, Solo);
    guild.master.post(&rejected.at("reject"), json!({"note": "These are daisies."})).expect_ok();
    let timed = json!({"external_id": "held-solo", "time_limit_seconds": 3600});
    aria.take(&guild.quest_with(Rank::B, timed), Solo).expect_ok();
    // No time limit is long enough to outlast the recording.
    guild.database.connect().execute("UPDATE quests SET due_at = due_at + interval '100 years' WHERE state = 'taken'");
}

/// A party that changes its members and disbands, a hunter who forfeits a purse, and each kind of adjustment.
fn departures(guild: &Guild, stayer: &Hunter) {
    let (party, [leaver, replaced]) = guild.band([60, 55]);
    leaver.complete(&guild.quest_with(Rank::B, json!({"reward_coppers": 50 * SILVER + 1})), Party);
    leaver.complete(&guild.quest(Rank::C), Solo);
    guild.master.patch(&party.path, json!({"member_ids": [leaver.id, stayer.id]})).expect_ok();
    stayer.complete(&guild.quest(Rank::B), Party);
    guild.master.delete(&party.path).expect_ok();
    guild.master.delete(&leaver.path).expect_ok();
    for coppers in [5 * SILVER, -7] {
        guild.adjust(&replaced, coppers).expect_ok();
        guild.master.post("/guild/adjustments", adjustment(coppers)).expect_ok();
    }
}

/// Requests with an `Idempotency-Key`, each beside its first answer.
fn keyed_requests(guild: &Guild, actors: &Actors, potion: &Resource) -> Vec<Value> {
    let errand = guild.quest(Rank::C);
    let requests = [
        ("aria", potion.at("buy"), Value::Null),
        ("master", "/quests".to_owned(), Rank::A.quest()),
        ("key as finn", errand.at("take"), json!({"mode": "solo"})),
        ("finn", errand.at("submit"), json!({"result": "Done."})),
    ];
    let send = |(actor, path, body)| {
        let request = json!({"as": actor, "key": format!("once:{path}"), "path": path, "body": body});
        let reply = send_keyed(actors, &request);
        let answer = json!({"status": reply.status, "location": reply.header("Location"), "answer": reply.expect_ok()});
        merged(request, answer)
    };
    requests.into_iter().map(send).collect()
}
