//! The paged feed: what it records, who sees it, and that a reader misses nothing.

use std::thread;

use crate::http::openapi::schema_text;
use crate::support::*;

/// Continues from the last event seen.
struct Tail {
    reader: Client,
    cursor: Option<String>,
}

impl Tail {
    fn from_now(reader: &Client) -> Self {
        let mut tail = Self { reader: reader.clone(), cursor: None };
        tail.news();
        tail
    }

    fn news(&mut self) -> Vec<Value> {
        let mut news = Vec::new();
        loop {
            let after = self.cursor.as_ref().map(|cursor| format!("&cursor={}", encoded(cursor))).unwrap_or_default();
            let page = self.reader.read(&format!("/events?limit=200{after}"));
            let Some(last) = items(&page).last() else { return news };
            self.cursor = Some(text(&last["cursor"]).to_owned());
            news.extend_from_slice(items(&page));
        }
    }

    #[track_caller]
    fn expect(&mut self, types: &[&str]) {
        assert_eq!(column(&self.news(), "type"), types);
    }
}

#[test]
fn every_change_writes_an_event_whose_type_the_document_describes() {
    let guild = Guild::new();
    let master = &guild.master;
    let mut feed = Tail::from_now(master);

    master.patch("/guild", json!({"name": "Silver Fang"})).expect_ok();
    master.delete(&guild.api_key("Bot").0.path).expect_ok();
    feed.expect(&["guild.updated", "api_key.created", "api_key.deleted"]);

    let (party, [aria, bram]) = guild.party_of_new([50, 50]);
    master.patch(&aria.path, json!({"power": 60})).expect_ok();
    feed.expect(&["hunter.created", "hunter.created", "party.created", "hunter.updated", "party.updated"]);
    master.patch(&party.path, json!({"name": "Foxes"})).expect_ok();
    master.delete(&party.path).expect_ok();
    master.delete(&bram.path).expect_ok();
    feed.expect(&["party.updated", "party.deleted", "hunter.deleted"]);

    let quest = guild.quest(Rank::C);
    master.patch(&quest.path, json!({"needs_review": true})).expect_ok();
    aria.complete(&quest, Solo);
    master.post(&quest.at("reject"), json!({"note": "Again"})).expect_ok();
    aria.abandon(&quest).expect_ok();
    feed.expect(&[
        "quest.created",
        "quest.updated",
        "quest.taken",
        "quest.submitted",
        "quest.rejected",
        "quest.abandoned",
    ]);
    aria.complete(&quest, Solo);
    master.post_empty(&quest.at("approve")).expect_ok();
    master.delete(&quest.path).expect_ok();
    guild.adjust(&aria, 1).expect_ok();
    feed.expect(&["quest.taken", "quest.submitted", "quest.completed", "quest.deleted", "money.adjusted"]);

    master.post(&aria.at("hero"), json!({"class": "mage"})).expect_ok();
    master.patch(&aria.at("hero"), json!({"health": 5})).expect_ok();
    aria.post(&aria.at("hero/potion"), json!({"size": "small"})).expect_ok();
    aria.post_empty(&aria.at("hero/magic-heal")).expect_ok();
    feed.expect(&["hero.created", "hero.updated", "hero.healed", "hero.healed"]);
    for (what, amount) in [("experience", 1), ("experience", 1000), ("damage", 1), ("damage", 1000)] {
        master.post(&aria.at(&format!("hero/{what}")), json!({"amount": amount})).expect_ok();
    }
    feed.expect(&["hero.gained_experience", "hero.leveled_up", "hero.damaged", "hero.fainted"]);
    master.post(&aria.at("hero"), json!({"class": "mage"})).expect_ok();
    master.delete(&aria.at("hero")).expect_ok();
    feed.expect(&["hero.created", "hero.deleted"]);

    let cap = json!({"slot": "head", "name": "Cap", "defense": 1});
    let piece = guild.create(&aria.at("gear"), cap.clone());
    aria.put(&aria.at("loadout/head"), json!({"gear_id": piece.id})).expect_ok();
    aria.delete(&aria.at("loadout/head")).expect_ok();
    aria.delete(&piece.path).expect_ok();
    feed.expect(&["gear.created", "loadout.updated", "loadout.updated", "gear.deleted"]);

    let item = guild.create("/shop/items", json!({"ware": merged(cap, json!({"kind": "gear"})), "price_coppers": 1}));
    master.patch(&item.path, json!({"stock": 1})).expect_ok();
    aria.post_empty(&item.at("buy")).expect_ok();
    master.delete(&item.path).expect_ok();
    feed.expect(&["shop.item_created", "shop.item_updated", "shop.purchased", "shop.item_deleted"]);

    let schemas = schema_text(&master.read("//openapi.json"));
    for event in master.list("/events") {
        let mut names = event["data"].as_object().unwrap().keys().map(String::as_str).chain([text(&event["type"])]);
        assert!(names.all(|name| schemas.contains(&format!("\"{name}\""))), "not described: {event}");
    }
}

#[test]
fn a_refused_request_writes_no_event() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::S));
    let mut feed = Tail::from_now(&guild.master);

    aria.take(&quest, Solo).expect_status(409);
    guild.adjust(&aria, -1).expect_status(409);

    feed.expect(&[]);
}

#[test]
fn an_event_holds_what_a_chat_message_needs() {
    let guild = Guild::new();
    let (party, [aria, _]) = guild.party_of_new([50, 50]);
    let quest = guild.quest(Rank::B);
    aria.post("/hunters/me/hero", json!({"class": "warrior"})).expect_ok();
    guild.master.patch(&aria.at("hero"), json!({"experience": 1000})).expect_ok();
    let mut feed = Tail::from_now(&guild.master);

    aria.complete(&quest, Party);

    let news = feed.news();
    assert_eq!(column(&news, "type"), ["quest.taken", "quest.completed", "hero.leveled_up"]);
    for event in &news[..2] {
        assert_has(event, json!({"actor": {"kind": "hunter", "id": aria.id, "name": aria.name, "via": null}}));
        assert_eq!(event["data"]["quest_id"], quest.id);
        let data = event["data"].to_string();
        assert!(data.contains(text(&quest.json["title"])) && data.contains(text(&party.json["name"])), "{data}");
        assert!(time(&event["created_at"]) >= time(&quest.json["created_at"]));
    }
    assert_eq!(news[2]["data"]["hunter_id"], aria.id);
}

#[test]
fn the_feed_reads_in_either_order_and_from_any_event() {
    let guild = Guild::new();
    let quests = [Rank::C; 5].map(|rank| guild.quest(rank).id);

    let mut events = guild.master.walk("/events", 2);

    assert_eq!(column(&events, "data/quest_id"), quests);
    let after_second = guild.master.read(&format!("/events?cursor={}", encoded(text(&events[1]["cursor"]))));
    assert_eq!(items(&after_second), &events[2..]);
    events.reverse();
    assert_eq!(guild.master.walk("/events?order=desc", 2), events);
}

#[test]
fn a_hunter_sees_the_board_the_parties_and_their_own_but_no_others_money_or_words() {
    let guild = Guild::new();
    let (aria, onlooker) = (guild.hunter(50), guild.hunter(50));
    let (mut own, mut others, mut stream) = (Tail::from_now(&aria), Tail::from_now(&onlooker), onlooker.stream());

    let quest = guild.quest_with(Rank::C, json!({"needs_review": true}));
    aria.take(&quest, Solo).expect_ok();
    aria.post(&quest.at("submit"), json!({"result": "secret result"})).expect_ok();
    guild.master.post(&quest.at("reject"), json!({"note": "secret note"})).expect_ok();
    aria.post(&quest.at("submit"), json!({"result": "secret again"})).expect_ok();
    guild.master.post_empty(&quest.at("approve")).expect_ok();
    guild.master.post(&aria.at("adjustments"), json!({"amount_coppers": 987_654, "reason": "secret gift"})).expect_ok();
    guild.master.post("/guild/adjustments", json!({"amount_coppers": 987_654, "reason": "secret fund"})).expect_ok();
    aria.post("/hunters/me/hero", json!({"class": "mage"})).expect_ok();
    guild.api_key("secret key");
    guild.party(&[&aria, &guild.hunter(50)]);

    let (own, others) = (column(&own.news(), "type"), others.news());
    for seen in ["quest.created", "quest.rejected", "quest.completed", "money.adjusted", "hero.created"] {
        assert!(own.contains(&json!(seen)), "{seen} in {own:?}");
    }
    let types = column(&others, "type");
    assert!(["quest.created", "quest.taken", "party.created"].iter().all(|seen| types.contains(&json!(seen))));
    for event in &others {
        let data = event["data"].to_string();
        assert!(text(&event["type"]).starts_with("quest.") || event["type"] == "party.created", "{event}");
        assert!(!["secret", "987654", "balance", "money_"].iter().any(|private| data.contains(private)), "{event}");
    }
    assert_eq!(stream.until("party.created"), others, "the stream shows the same");
}

#[test]
fn a_tailing_reader_gets_a_late_commit_once() {
    let guild = TestGuild::new();
    let second = guild.second_server();
    let (mut feed, mut stream) = (Tail::from_now(&guild.master), guild.master.via(&second).stream());
    // A deferred trigger runs at commit, after the writer has drawn its event's id, and there waits on our lock.
    let mut barrier = guild.database.connect();
    barrier.execute(
        "CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
             AS 'BEGIN PERFORM pg_advisory_xact_lock(424242); RETURN NULL; END';
         CREATE CONSTRAINT TRIGGER gate AFTER INSERT ON quests INITIALLY DEFERRED
             FOR EACH ROW EXECUTE FUNCTION wait_at_gate();
         SELECT pg_advisory_lock(424242)",
    );

    let mut seen = thread::scope(|scope| {
        scope.spawn(|| guild.quest(Rank::C));
        let waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 424242 AND NOT granted";
        eventually("the first writer is about to commit", || barrier.number(waiting) == 1);
        guild.hunter(50);
        let early = feed.news();
        drop(barrier);
        early
    });

    assert_eq!(column(&seen, "type"), ["hunter.created"], "an open transaction holds nobody up");
    guild.api_key("The end");
    seen.extend(feed.news());
    assert_eq!(column(&seen, "type"), ["hunter.created", "quest.created", "api_key.created"]);
    assert_eq!(stream.until("api_key.created"), seen);
}

#[test]
fn a_reader_tailing_many_writers_on_two_servers_sees_each_event_once() {
    let guild = TestGuild::new();
    let second = guild.second_server();
    let writers = [guild.master.clone(), guild.master.via(&second)].map(|master| Guild { master });
    let mut feed = Tail::from_now(&guild.master);
    let mut seen = Vec::new();

    both(
        || at_once(writers.iter().cycle().take(6), |writer| [Rank::C; 25].map(|rank| writer.quest(rank).id)),
        || {
            eventually("the reader has caught up", || {
                seen.extend(feed.news());
                seen.len() >= 6 * 25
            })
        },
    );

    assert_eq!(seen, guild.master.list("/events"));
    let mut quests: Vec<_> = column(&seen, "data/quest_id").iter().map(int).collect();
    quests.sort_unstable();
    assert_eq!(quests, guild.master.board());
}
