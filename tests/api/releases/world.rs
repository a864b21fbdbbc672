//! Guilds that use every feature, and hold nothing that the passing of time would change.

use super::answers::{send_keyed, sign_in};
use super::campaign;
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

/// No time limit is long enough to outlast a recording.
const POSTPONE_DEADLINES: &str = "
    UPDATE quests SET due_at = due_at + interval '100 years' WHERE state = 'taken' AND due_at < now() + interval '2 years';
    UPDATE offers SET expires_at = expires_at + interval '100 years' WHERE expires_at < now() + interval '2 years';
    UPDATE invitations SET expires_at = expires_at + interval '100 years' WHERE expires_at < now() + interval '2 years'";

pub struct World<'a> {
    server: &'a Server,
    /// That of the guild being played. It starts the name of each of its actors.
    slug: String,
    actors: Value,
}

/// Adds two guilds to those of the earlier releases, and their clients to `clients`. Returns their slugs.
pub fn play(server: &Server, database: &Database, version: &str, clients: &mut Value) -> [String; 2] {
    let mut world = World { server, slug: String::new(), actors: clients["actors"].take() };
    let slugs = ["classic", "tabletop"].map(|preset| format!("{preset}-{}", version.replace('.', "-")));

    let guild = world.found(&slugs[0], "classic");
    let mut retries = classic_game(&mut world, &guild);
    let guild = world.found(&slugs[1], "tabletop");
    retries.extend(campaign::play(&mut world, &guild));

    database.connect().execute(POSTPONE_DEADLINES);
    clients["actors"] = world.actors;
    clients["retries"].as_array_mut().unwrap().extend(retries);
    slugs
}

impl World<'_> {
    fn found(&mut self, slug: &str, preset: &str) -> Guild {
        self.slug = slug.into();
        let master = json!({"username": "guildmaster", "password": MASTER_PASSWORD});
        let guild = json!({"slug": slug, "name": "The Gilded Boar", "preset": preset, "master": master});
        self.server.anonymous().with_token(OPERATOR_KEY).post("/guilds", guild).expect_status(201);
        Guild { master: self.remember("master", json!({"login": merged(master, json!({"guild": slug}))})) }
    }

    /// Returns the actor signed in.
    fn remember(&mut self, name: &str, credentials: Value) -> Client {
        self.actors[format!("{} {name}", self.slug)] = credentials.clone();
        sign_in(self.server, &json!({name: credentials})).remove(name).unwrap()
    }

    /// A new hunter with these fields, signed in by password.
    pub fn hunter(&mut self, guild: &Guild, fields: Value) -> Hunter {
        self.give_password(guild, guild.create("/hunters", fields).id)
    }

    fn give_password(&mut self, guild: &Guild, id: i64) -> Hunter {
        guild.master.patch(&format!("/hunters/{id}"), json!({"password": HUNTER_PASSWORD})).expect_ok();
        let hunter = guild.sign_in(id);
        let login = json!({"guild": self.slug, "username": hunter.username, "password": HUNTER_PASSWORD});
        Hunter { client: self.remember(&hunter.username, json!({"login": login})), ..hunter }
    }

    /// Two actors: the key itself, and as "NAME acting" the key acting as the hunter.
    pub fn key(&mut self, guild: &Guild, name: &str, permissions: Value, hunter: &Hunter) {
        let key = &guild.create("/api-keys", json!({"name": name, "permissions": permissions})).json["key"];
        self.remember(name, json!({"key": key}));
        self.remember(&format!("{name} acting"), json!({"key": key, "act_as": hunter.id}));
    }

    /// Sends a request with an `Idempotency-Key`, and returns it beside its answer.
    pub fn send_keyed(&self, actor: &str, key: &str, path: &str, body: Value) -> Value {
        let actor = format!("{} {actor}", self.slug);
        let request = json!({"as": actor, "key": key, "path": path, "body": body});
        let reply = send_keyed(&sign_in(self.server, &json!({&actor: self.actors[&actor]})), &request);
        merged(
            request,
            json!({"status": reply.status, "location": reply.header("Location"), "answer": reply.expect_ok()}),
        )
    }
}

/// Returns the keyed requests that its clients may retry.
fn classic_game(world: &mut World, guild: &Guild) -> Vec<Value> {
    guild.master.patch("/guild", json!({"master": {"name": "Old Marrow", "gender": "female", "age": 71}})).expect_ok();
    for (sheet, rows) in [("hunters", ROSTER), ("quests", BOARD)] {
        guild.master.request("POST", &format!("/imports/{sheet}")).body("text/csv", rows).send().expect_ok();
    }
    let [aria, bram, cleo, dov, finn] = ["aria", "bram", "cleo", "dov", "finn"]
        .map(|name| world.give_password(guild, id(&guild.master.list(&format!("/hunters?username={name}"))[0])));

    heroes(guild, [&aria, &bram, &cleo, &finn]);
    let potion = shop_and_gear(guild, &aria);
    quests(guild, [&aria, &bram, &cleo, &dov]);
    departures(guild, &dov);
    guild.master.delete(&guild.api_key("Retired bot").0.path).expect_ok();
    world.key(guild, "key", json!(PERMISSIONS), &finn);

    let gathering = guild.quest(Rank::C);
    let retries = vec![
        world.send_keyed("aria", "buy", &potion.at("buy"), Value::Null),
        world.send_keyed("master", "post", "/quests", Rank::A.quest()),
        world.send_keyed("key acting", "take", &gathering.at("take"), json!({"mode": "solo"})),
        world.send_keyed("finn", "submit", &gathering.at("submit"), json!({"result": "Done."})),
    ];
    finn.post_empty("/auth/logout").expect_ok();
    retries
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
    mage.post_empty(&mage.at("hero/magic-heal")).expect_ok();
    guild.master.patch(&mage.at("hero"), json!({"inventory": {"large": 3}})).expect_ok();
    give(unlucky, "damage", 100);
    unlucky.post(&unlucky.at("hero"), json!({"class": "warrior"})).expect_ok();
    guild.master.delete(&unlucky.at("hero")).expect_ok();
}

/// Returns a potion that is still for sale.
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
    wear("arm", &buyer.post_empty(&bracers.at("buy")).expect_ok()["gear"]);
    let [free, withdrawn, potion] =
        ["small", "medium", "large"].map(|size| sell(json!({"kind": "potion", "size": size}), 0, None));
    buyer.post_empty(&free.at("buy")).expect_ok();
    guild.master.delete(&withdrawn.path).expect_ok();
    guild.master.patch(&potion.path, json!({"price_coppers": 30, "stock": 9})).expect_ok();
    potion
}

/// The first three are a party.
fn quests(guild: &Guild, [aria, bram, cleo, dov]: [&Hunter; 4]) {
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
    guild.master.post_empty(&approved.at("approve")).expect_ok();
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
}

/// A party that changes its members and disbands, a hunter who forfeits a purse, and each kind of adjustment.
fn departures(guild: &Guild, stayer: &Hunter) {
    let (party, [leaver, replaced]) = guild.party_of_new([60, 55]);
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
