//! Many players at once. No model can foresee their answers, so a watcher checks what must hold at every moment.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use parking_lot::Mutex;

use super::dice::Dice;
use super::master_by_key;
use crate::support::*;

const PLAYERS: u64 = 6;
const MAX_HUNTERS: usize = 9;

/// What the players were told had happened.
#[derive(Default)]
struct Totals {
    completed: Vec<i64>,
    /// Rewards and adjustments: all the money that came from the world, less what went back.
    minted: i64,
    shed: usize,
}

struct Player<'a> {
    master: Client,
    dice: Dice,
    receipts: &'a Mutex<Totals>,
    keys: &'a AtomicUsize,
}

impl Player<'_> {
    /// Any refusal may be right here, but no server error. A request that a busy server sheds is sent again.
    fn send(&self, client: &Client, method: &str, path: &str, body: Value) -> Reply {
        let request = client.request(method, path).header("Idempotency-Key", self.keys.fetch_add(1, Relaxed));
        let request = if body.is_null() { request } else { request.json(&body) };
        let reply = wait_for("the request is served", || {
            let reply = Some(request.send()).filter(|it| it.status != 503 && it.code() != "idempotency_key_in_use");
            self.receipts.lock().shed += usize::from(reply.is_none());
            reply
        });
        assert!(reply.status < 500, "{reply:?}");
        if reply.is_ok() && method == "POST" {
            let (mut receipts, quest) = (self.receipts.lock(), &reply.json["quest"]);
            if quest["state"] == "completed" {
                receipts.completed.push(id(quest));
                receipts.minted += int(&quest["reward_coppers"]);
            } else if path.ends_with("/adjustments") {
                receipts.minted += int(&body["amount_coppers"]);
            }
        }
        reply
    }

    fn ids(&self, client: &Client, list: &str) -> Vec<i64> {
        self.send(client, "GET", list, Value::Null).json["items"].as_array().map_or(Vec::new(), |rows| ids(rows))
    }

    /// The path of one of a list's first rows, so that players often pick the same.
    fn choose(&mut self, client: &Client, collection: &str, list: &str) -> String {
        let ids = self.ids(client, list);
        format!("{collection}/{}", self.dice.id_among(ids.iter().take(4)))
    }

    fn act(&mut self) {
        let (master, none) = (&self.master.clone(), Value::Null);
        let everyone = self.ids(master, "/hunters");
        let hunter_id = self.dice.id_among(&everyone);
        let (hunter, own) = (&master.with_header("Act-As-Hunter", hunter_id), format!("/hunters/{hunter_id}"));
        let name = format!("n{}", self.dice.below(1_000_000));
        let roster: Vec<_> = (0..self.dice.between(2, 3)).map(|_| self.dice.id_among(&everyone)).collect();
        let (power, mode) = (self.dice.pick(&[35, 45, 70, 85, 100, 100]), self.dice.pick(&["solo", "party"]));
        let (client, method, path, body) = match self.dice.below(40) {
            0..3 if everyone.len() < MAX_HUNTERS => {
                (master, "POST", "/hunters".into(), json!({"username": name, "name": name, "power": power}))
            }
            0 => (master, "DELETE", own, none),
            1..3 => (master, "PATCH", own, json!({"power": power})),
            3..6 => (master, "POST", "/parties".into(), json!({"name": name, "member_ids": roster})),
            6 => (master, "PATCH", self.choose(master, "/parties", "/parties"), json!({"member_ids": roster})),
            7 => (master, "DELETE", self.choose(master, "/parties", "/parties"), none),
            8..13 => (master, "POST", "/quests".into(), self.new_quest()),
            13..21 => {
                let quest = self.choose(hunter, "/quests", &format!("/recommendations/{mode}"));
                (hunter, "POST", quest + "/take", json!({"mode": mode}))
            }
            21..28 => (hunter, "POST", self.choose(hunter, "/quests", "/hunters/me/quests") + "/submit", none),
            28 => (master, "POST", self.choose(master, "/quests", "/quests?state=taken") + "/abandon", none),
            29..31 => (master, "POST", self.choose(master, "/quests", "/quests?state=submitted") + "/approve", none),
            31 => {
                let quest = self.choose(master, "/quests", "/quests?state=submitted");
                (master, "POST", quest + "/reject", json!({"note": "Again"}))
            }
            32 => (master, "DELETE", self.choose(master, "/quests", "/quests"), none),
            33..35 => (master, "POST", own + "/adjustments", adjustment(self.dice.pick(&[-2000, -40, 90]))),
            35 => (master, "POST", "/guild/adjustments".into(), adjustment(self.dice.pick(&[-150, -1, 30]))),
            36 => (hunter, "POST", own + "/hero", json!({"class": "archer"})),
            37 => (master, "POST", own + "/hero/damage", json!({"amount": 60})),
            _ => (hunter, "POST", self.choose(master, "/shop/items", "/shop/items") + "/buy", none),
        };
        let _any_answer = self.send(client, method, &path, body);
    }

    fn new_quest(&mut self) -> Value {
        let (rank, least) = self.dice.pick(&[(Rank::C, 50), (Rank::B, 5000), (Rank::B, 5000), (Rank::A, 2 * GOLD)]);
        let time_limit = self.dice.one_in(3).then_some(1);
        let terms = json!({"reward_coppers": least + self.dice.between(0, 9), "needs_review": self.dice.one_in(4), "time_limit_seconds": time_limit});
        merged(rank.quest(), terms)
    }
}

/// Each check reads one page, which is one snapshot.
fn check_invariants(watcher: &Player) {
    let read = |path| watcher.send(&watcher.master, "GET", path, Value::Null).expect_ok();
    assert_eq!(read("/ledger/audit"), json!({"balanced": true, "problems": []}));

    let mut in_a_party = BTreeSet::new();
    for party in items(&read("/parties?limit=200")) {
        let members = items(&party["members"]);
        let powers: Vec<_> = members.iter().map(|member| int(&member["power"])).collect();
        assert!((2..=5).contains(&members.len()) && powers.iter().all(|power| *power > 40), "{party}");
        assert_eq!(party["power"], powers.iter().sum::<i64>(), "{party}");
        assert!(members.iter().all(|member| in_a_party.insert(id(member))), "a member of two parties: {party}");
    }
    for hunter in items(&read("/hunters?limit=200")) {
        assert!(
            int(&hunter["money_coppers"]) >= 0 && (hunter["party"].is_null() || int(&hunter["power"]) > 40),
            "{hunter}"
        );
    }
    let mut on_a_solo_quest = BTreeSet::new();
    for quest in items(&read("/quests?limit=200&state=taken")) {
        let taker = &quest["taken_by"];
        assert!(taker["id"].is_i64() && quest["status"] == taker["name"], "held by nobody: {quest}");
        assert!(taker["kind"] == "party" || on_a_solo_quest.insert(id(taker)), "a second solo quest: {quest}");
    }
}

/// Continues from the last event seen, as a bot would.
fn follow(watcher: &Player, seen: &mut Vec<Value>) {
    loop {
        let after = seen.last().map_or(String::new(), |event| format!("&cursor={}", text(&event["cursor"])));
        let page = watcher.send(&watcher.master, "GET", &format!("/events?limit=200{after}"), Value::Null).expect_ok();
        seen.extend_from_slice(items(&page));
        if items(&page).len() < 200 {
            return;
        }
    }
}

fn check_books(master: &Client, receipts: &Totals, followed: &[Value]) {
    let mut completed = receipts.completed.clone();
    completed.sort_unstable();
    let mut announced: Vec<_> =
        followed.iter().filter(|it| it["type"] == "quest.completed").map(|it| int(&it["data"]["quest_id"])).collect();
    announced.sort_unstable();
    assert_eq!(announced, completed, "each settlement has one event");
    assert!(completed.is_sorted_by(|a, b| a < b), "a quest was settled twice");
    assert!(master.list("/events").starts_with(followed), "following the events missed one or saw one twice");

    let mut balances: BTreeMap<Option<i64>, i64> = BTreeMap::new();
    for transfer in master.list("/ledger") {
        for (account, sign) in [(&transfer["from"], -1), (&transfer["to"], 1)] {
            if account["kind"] != "world" {
                let hunter = account["id"].as_i64().filter(|_| account["kind"] == "hunter");
                *balances.entry(hunter).or_default() += sign * int(&transfer["amount_coppers"]);
            }
        }
    }
    let mut shown: BTreeMap<_, _> =
        master.list("/hunters").iter().map(|it| (Some(id(it)), int(&it["money_coppers"]))).collect();
    shown.insert(None, int(&master.read("/guild")["treasury_coppers"]));
    assert_eq!(shown.values().sum::<i64>(), receipts.minted, "the guild holds exactly what its players were told of");
    shown.retain(|_, balance| *balance != 0);
    balances.retain(|_, balance| *balance != 0);
    assert_eq!(shown, balances, "each balance is the sum of its transfers");
}

pub fn run(guild: &TestGuild, servers: [&Server; 2], seed: u64, actions: usize) {
    for ware in [
        json!({"kind": "potion", "size": "small"}),
        json!({"kind": "gear", "slot": "arm", "name": "Oak", "defense": 1}),
    ] {
        guild.create("/shop/items", json!({"ware": ware, "price_coppers": 45}));
    }
    let (master, receipts) = (master_by_key(guild), Mutex::default());
    let (begun, keys) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let player = |number: u64, server: &Server| {
        let dice = Dice::new(seed.wrapping_mul(PLAYERS + 1).wrapping_add(number));
        Player { master: master.via(server), dice, receipts: &receipts, keys: &keys }
    };
    let (watcher, mut followed, mut checks) = (player(PLAYERS, servers[1]), Vec::new(), 0);

    thread::scope(|scope| {
        let play = |mut player: Player| {
            while begun.fetch_add(1, Relaxed) < actions {
                player.act();
            }
        };
        let players = (0..PLAYERS).zip(servers.into_iter().cycle()).map(|(number, server)| player(number, server));
        let running: Vec<_> = players.map(|player| scope.spawn(move || play(player))).collect();
        while !running.iter().all(|player| player.is_finished()) {
            check_invariants(&watcher);
            follow(&watcher, &mut followed);
            checks += 1;
        }
    });

    check_invariants(&watcher);
    follow(&watcher, &mut followed);
    let receipts = receipts.lock();
    check_books(&master, &receipts, &followed);
    let (completed, shed) = (receipts.completed.len(), receipts.shed);
    println!("{actions} actions, {completed} quests completed, {checks} rounds of checks, {shed} requests shed");
    assert!(completed >= actions / 100, "too dull a game");
    let deadlocks = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()";
    assert_eq!(guild.database.connect().number(deadlocks), 0, "transactions deadlocked");
}
