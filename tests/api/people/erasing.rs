//! Erasing a hunter. A feature that stores anything about a hunter belongs in `play_a_life`.

use crate::spreadsheet::import;
use crate::support::*;

/// It is in every text that must go, and in no other.
pub const MARK: &str = "zzqxj";

fn erase(client: &Client, id: i64) -> Reply {
    client.delete(&format!("/hunters/{id}?erase=true"))
}

/// A client whose response is stored.
fn keyed(client: &Client, key: &str) -> Client {
    client.with_header("Idempotency-Key", key)
}

pub struct Life {
    hunter: Hunter,
    friend: Hunter,
    party: Resource,
    /// With the party, and in a company.
    held: [Resource; 2],
    friends_quest: Resource,
    session: Resource,
}

/// A player who has been renamed, has characters, has done everything, and is busy.
pub fn play_a_life(guild: &Guild) -> Life {
    let master = &guild.master;
    guild.change_rules(json!({"gifts": true, "party.formed_by_players": true})).expect_ok();
    let file = "username,name,power,external_id,money_coppers\nzzqxj0,Zzqxj Imported,70,chat:zzqxj0,500\n";
    import(&keyed(master, "import"), "hunters", file).expect_ok();
    let path = format!("/hunters/{}", id(&master.list("/hunters")[0]));
    let first = json!({
        "username": "zzqxj1", "name": "Zzqxj \"the First\", (x)", "external_id": "chat:zzqxj1", "gender": "zzqxj",
        "other_external_ids": ["steam:zzqxj"], "metadata": {"mail": "zzqxj"}, "password": HUNTER_PASSWORD,
    });
    let hunter = guild.sign_in(id(&master.patch(&path, first).expect_ok()));
    let hunter = guild.appoint(&hunter, &["review", "rewards", "roster"]);
    let (friend, third, item) = (guild.hunter(70), guild.hunter(70), guild.item());
    let [character, former] = [("first", "zzqxj2"), ("second", "zzqxj3")].map(|(key, name)| {
        let fields =
            json!({"username": name, "name": name, "power": 50, "player_id": hunter.id, "metadata": {name: 1}});
        let fields = merged(fields, json!({"other_external_ids": [format!("device:{name}")]}));
        guild.sign_in(keyed(master, key).make("/hunters", fields).id)
    });
    former.complete(&guild.quest(Rank::C), Solo);
    guild.automatic("day", &[("feat", 1)], json!({"streak_bonus": [{"streak": 1, "amount_coppers": 1}]}));
    keyed(master, "feat").report(&[&hunter], "feat", 2).expect_ok();
    master.correct(&hunter, "feat", -1, chrono::DateTime::UNIX_EPOCH).expect_ok();
    master.delete(&former.path).expect_ok();
    let (errand, as_character) = (guild.quest(Rank::C), hunter.acting_as(&character));
    as_character.take(&errand, Solo).expect_ok();
    keyed(&as_character, "errand").post(&errand.at("submit"), json!({"result": "zzqxj ran"})).expect_ok();

    let reviewed = guild.simple_quest(json!({"needs_review": true, "loot": loot(&item, 9)}));
    let bot = guild.api_key("Bot").1.acting_as(&hunter);
    keyed(&bot, "take for chat:zzqxj1").take(&reviewed, Solo).expect_ok();
    keyed(&bot, "submit").post(&reviewed.at("submit"), json!({"result": "zzqxj result"})).expect_ok();
    keyed(master, "reject").post(&reviewed.at("reject"), json!({"note": "zzqxj note"})).expect_ok();
    hunter.post(&reviewed.at("submit"), json!({"result": "zzqxj again"})).expect_ok();
    keyed(master, "approve").post_empty(&reviewed.at("approve")).expect_ok();

    keyed(master, "adjust")
        .post(&hunter.at("adjustments"), json!({"amount_coppers": 5, "reason": "zzqxj"}))
        .expect_ok();
    let award = |reason, hunters: &[&Hunter]| {
        let awards = Vec::from_iter(hunters.iter().map(|it| merged(json!({"hunter_id": it.id}), bundle(9, &item, 3))));
        keyed(master, &hunters.len().to_string())
            .post("/awards", json!({"reason": reason, "awards": awards}))
            .expect_ok();
    };
    award("zzqxj reason", &[&hunter]);
    award("zzqxj1 and a friend won", &[&hunter, &friend]);
    keyed(&hunter, "adjust").post(&friend.at("adjustments"), adjustment(7)).expect_ok();
    let with_memo = |memo: &str| merged(bundle(1, &item, 1), json!({"memo": memo}));
    keyed(&hunter, "gift").gift(&friend, with_memo("zzqxj gives")).expect_ok();
    keyed(&friend, "gift").gift(&hunter, with_memo("zzqxj gets")).expect_ok();
    friend.gift(&third, with_memo("Ask Zzqxj \"the First\", (x) about it")).expect_ok();
    hunter.spend(with_memo("zzqxj spends")).expect_ok();
    let trade = json!({"kind": "trade", "to_hunter_id": friend.id, "give": bundle(1, &item, 1), "want": coppers(1), "memo": "zzqxj"});
    keyed(&friend, "accept").accept(&hunter.make("/offers", trade.clone())).expect_ok();
    hunter.make("/offers", trade);
    hunter.post(&hunter.at("hero"), json!({"class": "mage"})).expect_ok();
    guild.create(&hunter.at("gear"), json!({"slot": "head", "name": "Cap", "defense": 1}));
    master.invite(json!({"hunter_id": hunter.id}));
    guild.anonymous().login("zzqxj1", "a wrong password").expect_status(401);

    guild.allow_characters();
    let profile = json!({"ancestry": "zzqxj", "sheet": "https://example.org/zzqxj"});
    keyed(&hunter, "profile").patch(&path, json!({"profile": profile})).expect_ok();
    let pending = keyed(&hunter, "new").make("/hunters/me/characters", json!({"name": "Zzqxj5", "profile": profile}));
    keyed(master, "send back").post(&format!("/hunters/{}/reject", pending.id), json!({"note": "zzqxj"})).expect_ok();
    let [declined, open] = ["declined", "open"].map(|key| {
        keyed(&hunter, key).make("/proposals", json!({"title": "zzqxjy title", "description": "**zzqxjy**\n\ntext"}))
    });
    [&declined, &open].into_iter().for_each(|proposal| drop(friend.show_interest(proposal).expect_ok()));
    keyed(master, "decline").post(&declined.at("decline"), json!({"note": "Not so, zzqxj1"})).expect_ok();
    hunter.show_interest(&friend.propose("The barrow")).expect_ok();
    let relayed = guild.session(1, &[]);
    keyed(&bot, "sign up").sign_up(&relayed).expect_ok();

    let party = guild.party(&[&hunter, &friend]);
    let [own_quest, friends_quest] =
        [(&hunter, "zzqxj led"), (&friend, "We won, thanks to zzqxj1")].map(|(by, result)| {
            let quest = guild.quest(Rank::B);
            by.take(&quest, Party).expect_ok();
            keyed(by, "party").post(&quest.at("submit"), json!({"result": result})).expect_ok();
            quest
        });
    master.patch(&own_quest.path, json!({"title": "Renamed"})).expect_ok();
    let settled = guild.session(2, &[&hunter, &third]);
    keyed(master, "settle").settle(&settled, json!({"result": "zzqxj1 fell"})).expect_ok();
    keyed(master, "amend").post(&settled.at("amend"), hunter_ids(&[&hunter, &friend])).expect_ok();
    keyed(master, "amend again").post(&settled.at("amend"), json!({"reward_coppers": 9000})).expect_ok();
    let [cancelled, _] = [(); 2].map(|()| guild.quest_with(Rank::B, json!({"seats": 2, "host_id": hunter.id})));
    friend.sign_up(&cancelled).expect_ok();
    keyed(&hunter, "cancel").post(&cancelled.at("cancel"), json!({"reason": "zzqxj1 is ill"})).expect_ok();
    hunter.post_empty("/calendar-link").expect_ok();

    let last = json!({"username": "zzqxj4", "name": "Zzqxj", "external_id": "zzqxj4", "metadata": {"zzqxj": 2}});
    master.patch(&path, last).expect_ok();
    master.patch(&party.path, json!({"member_ids": [hunter.id, friend.id, third.id]})).expect_ok();
    let held = [guild.quest(Rank::A), guild.session(2, &[&hunter, &third])];
    friend.take(&held[0], Party).expect_ok();
    master.start(&held[1], json!({})).expect_ok();
    guild.awaiting_review(&character);
    let session = guild.session(1, &[&hunter, &friend]);
    Life { hunter, friend, party, held, friends_quest, session }
}

#[test]
fn no_table_holds_an_erased_players_discord_id_once_their_role_is_taken_back() {
    const ACCOUNT: i64 = 987_654_321_987_654_321;
    let guild = TestGuild::with(Settings::default().with_discord());
    guild.connect_discord();
    let Life { hunter, .. } = play_a_life(&guild);
    let member = guild.master.patch(&hunter.path, json!({"external_id": format!("discord:{ACCOUNT}")})).expect_ok();
    guild.master.patch("/guild/discord", json!({"rank_roles": {text(&member["rank"]): discord::ROLE}})).expect_ok();
    guild.slash(ACCOUNT, "notify", json!([{"name": "direct_messages", "type": 5, "value": true}]));
    guild.discord_code(ACCOUNT, "login");
    let has_role = || guild.database.dump().iter().any(|row| row.starts_with("discord_roles"));
    eventually("the role is given", has_role);

    erase(&guild.master, hunter.id).expect_status(204);

    eventually("the role is taken back", || !has_role());
    guild.database.assert_holds_none_of(&[MARK, &ACCOUNT.to_string(), "discord_members (", "discord_codes ("]);
}

#[test]
fn no_table_holds_anything_of_an_erased_player_and_the_guild_plays_on() {
    let guild = TestGuild::new();
    let Life { hunter, friend, party, held, friends_quest, session } = play_a_life(&guild);
    let master = &guild.master;
    let amounts = || column(&master.list("/ledger"), "amount_coppers");
    let (amounts_before, purse, events) = (amounts(), friend.purse(), master.list("/events"));

    erase(master, hunter.id).expect_status(204);

    guild.database.assert_holds_none_of(&[MARK]);
    guild.assert_balanced();
    assert!(amounts().ends_with(&amounts_before));
    assert!(column(&master.list("/events"), "cursor").starts_with(&column(&events, "cursor")));
    assert_eq!(master.list("/hunters").len(), 2);
    assert_eq!(guild.events("hunter.erased").len(), 4);
    assert_eq!(items(&master.read(&party.path)["members"]).len(), 2);
    assert!(held.iter().all(|quest| master.read(&quest.path)["state"] == "available"));
    assert_eq!(master.seating(&session), [(friend.id, true)]);
    let went = json!([{"id": hunter.id, "name": "Erased hunter"}, {"name": friend.name}]);
    assert_has(&master.read(&friends_quest.path), json!({"result": "We won, thanks to [erased]", "hunters": went}));
    let memos = column(&friend.list("/hunters/me/ledger"), "memo");
    for memo in ["A test", "[erased] and a friend won", "Ask [erased] about it"] {
        assert!(memos.contains(&json!(memo)), "{memo} in {memos:?}");
    }
    let retry =
        keyed(&friend, "party").post(&friends_quest.at("submit"), json!({"result": "We won, thanks to zzqxj1"}));
    assert_eq!((id(&retry.expect_ok()["quest"]), friend.purse()), (friends_quest.id, purse));
    hunter.get("/hunters/me").expect_problem(401, "unauthorized");
    erase(master, hunter.id).expect_problem(404, "not_found");
    assert!(guild.database.connect().try_execute("UPDATE ledger SET memo = ''").is_err());
}

#[test]
fn an_erasure_holds_nobody_up_and_is_finished_after_a_crash() {
    let guild = TestGuild::new();
    let Life { hunter, friend, .. } = play_a_life(&guild);
    let quest = guild.quest(Rank::C);
    guild.master.list("/events");
    let (mut locker, mut watcher) = (guild.database.connect(), guild.database.connect());
    locker.execute("BEGIN; SELECT FROM events WHERE name = 'gift.given' FOR UPDATE");
    let request = guild.master.request("DELETE", &format!("{}?erase=true", hunter.path));

    let (reply, ()) = both(
        || request.try_send(),
        || {
            let erased = "SELECT count(*) FROM quests WHERE result = '[erased]'";
            eventually("the quests are erased", || watcher.number(erased) > 0);
            friend.complete(&quest, Solo);
            guild.server.kill();
        },
    );

    assert!(!reply.is_ok_and(|reply| reply.is_ok()));
    drop(locker);
    watcher.execute("UPDATE erasures SET leased_until = now()");
    guild.server.restart();
    eventually("it is finished", || watcher.number("SELECT count(leased_until) FROM erasures") == 0);
    guild.database.assert_holds_none_of(&[MARK]);
    guild.assert_balanced();
}

#[test]
fn hunters_who_share_a_history_are_erased_at_once_on_two_servers_while_one_plays() {
    let guild = TestGuild::new();
    let second = guild.second_server();
    let hunters = [1, 2, 3].map(|n| guild.hunter_with(json!({"name": format!("{MARK} {n}"), "power": 70})));
    guild.party(&hunters.each_ref());
    let quests = [(); 12].map(|()| guild.quest(Rank::A));
    let (done, left) = quests.split_at(8);
    for quest in done {
        hunters[0].complete(quest, Party);
    }
    let masters = [guild.master.clone(), guild.master.via(&second), guild.master.clone()];

    both(
        || left.iter().for_each(|quest| drop((hunters[0].take(quest, Party), hunters[0].submit(quest)))),
        || at_once(masters.iter().zip(&hunters), |(master, hunter)| erase(master, hunter.id).expect_status(204)),
    );

    guild.database.assert_holds_none_of(&[MARK]);
    guild.assert_balanced();
}

#[test]
fn a_hunter_who_was_deleted_earlier_is_erased_and_a_namesake_is_not() {
    let guild = TestGuild::new();
    let rivals = guild.other_guild();
    let [gone, namesake] = [(); 2].map(|()| guild.hunter_with(json!({"name": "Sam Smith"})));
    guild.master.patch(&gone.path, json!({"username": MARK, "external_id": MARK})).expect_ok();
    for hunter in [&gone, &namesake] {
        hunter.complete(&guild.quest(Rank::C), Solo);
    }
    guild.master.delete(&gone.path).expect_status(204);
    let history = || ["/hunters/me/ledger", "/hunters/me/quests?state=completed"].map(|list| namesake.list(list));
    let before = history();
    erase(&rivals.master, gone.id).expect_problem(404, "not_found");
    erase(&guild.master, id(&guild.events("hunter.deleted")[0]["actor"])).expect_problem(404, "not_found");

    erase(&guild.master, gone.id).expect_status(204);

    guild.database.assert_holds_none_of(&[MARK]);
    assert_eq!(history(), before);
    let completed = guild.events("quest.completed");
    for name in ["actor/name", "data/taken_by/name", "data/hunters/0/name", "data/payouts/0/hunter_name"] {
        assert_eq!(column(&completed, name), ["Erased hunter", "Sam Smith"]);
    }
    assert!(!json!(guild.master.list(&format!("/ledger?hunter_id={}", gone.id))).to_string().contains("Sam"));
}

#[test]
fn erasing_is_for_the_guild_master_a_key_with_roster_and_act_and_the_player_with_their_password() {
    let guild = Guild::new();
    let (officer, (party, [hunter, _])) = (guild.officer(&PERMISSIONS), guild.party_of_new([50, 50]));
    let key = guild.scoped_key(&["roster", "act"]);
    let with_password = |client: &Client, path: &str, password| {
        client.request("DELETE", &format!("{path}?erase=true")).json(&json!({"password": password})).send()
    };

    expect_lacks(&erase(&guild.scoped_key(&["roster"]), hunter.id), "act");
    expect_lacks(&erase(&guild.scoped_key(&["act"]), hunter.id), "roster");
    for refused in [
        erase(&officer, hunter.id),
        erase(&key, officer.id),
        with_password(&hunter, &officer.path, HUNTER_PASSWORD),
        with_password(&key.acting_as(&officer), "/hunters/me", HUNTER_PASSWORD),
        hunter.delete("/hunters/me"),
    ] {
        refused.expect_problem(403, "forbidden");
    }
    erase(&officer, officer.id).expect_invalid(&["password"]);
    with_password(&officer, "/hunters/me", "a wrong password").expect_problem(403, "invalid_credentials");
    with_password(&hunter, "/hunters/me", "").expect_problem(403, "invalid_credentials");
    erase(&key.with_header("If-Match", "\"old\""), hunter.id).expect_problem(412, "precondition_failed");
    assert_eq!(guild.master.list("/hunters").len(), 3);

    erase(&key, hunter.id).expect_status(204);
    with_password(&officer, "/hunters/me", HUNTER_PASSWORD).expect_status(204);

    assert_eq!(guild.master.list("/hunters").len(), 1);
    guild.master.get(&party.path).expect_problem(404, "not_found");
    assert_eq!(column(&guild.events("hunter.erased"), "actor/name"), ["Bot", "Erased hunter"]);
}

#[test]
fn titles_and_the_names_of_parties_and_items_lose_a_name_in_every_copy() {
    let guild = TestGuild::new();
    let master = &guild.master;
    let aria =
        guild.hunter_with(json!({"name": "Aria", "username": "zzqxj_7", "password": HUNTER_PASSWORD, "power": 70}));
    let bram = guild.hunter_with(json!({"name": "Bram"}));
    let (friend, third) = (guild.hunter(70), guild.hunter(70));
    let party = guild.create("/parties", json!({"name": "Team Aria", "member_ids": [aria.id, friend.id, third.id]}));
    let [ring, _] = ["Aria's ring", "Bram's ring"].map(|name| guild.create("/items", json!({"name": name})));
    let about_her = json!({"title": "Aria’s revenge", "description": "Ask **zzqxj_7**.", "loot": loot(&ring, 1)});
    let done = guild.quest_with(Rank::A, about_her.clone());
    friend.complete(&done, Party);
    let place = format!("Aria's {}", "x".repeat(293));
    let session = guild.quest_with(Rank::B, merged(about_her, json!({"seats": 2, "location": place})));
    friend.sign_up(&session).expect_ok();
    keyed(master, "move").patch(&session.path, json!({"starts_at": "2127-01-23T18:30:00Z"})).expect_ok();
    let character = json!({"username": "zzqxj_7.mira", "name": "Mira", "power": 50, "player_id": aria.id});
    let character = guild.create("/hunters", character);
    master.patch(&character.path, json!({"player_id": friend.id})).expect_ok();
    let host = guild.appoint(&aria, &["rewards"]);
    let hosted = guild.session_with(json!({"seats": 2, "host_id": aria.id}), &[&third]);
    host.post(&hosted.at("cancel"), json!({"reason": "Aria is ill"})).expect_ok();
    let awards = [merged(json!({"hunter_id": friend.id}), bundle(9, &ring, 1))];
    host.post("/awards", json!({"reason": "With thanks from Aria", "awards": awards})).expect_ok();

    for hunter in [&aria, &bram] {
        erase(master, hunter.id).expect_status(204);
    }

    guild.database.assert_holds_none_of(&[MARK, "aria", "bram"]);
    let rewritten = json!({"title": "[erased]’s revenge", "description": "Ask **[erased]**."});
    [&done, &session].into_iter().for_each(|quest| assert_has(&master.read(&quest.path), rewritten.clone()));
    assert_eq!(master.read(&party.path)["name"], format!("Team [erased] {}", party.id));
    assert_eq!(master.read(&ring.path)["name"], format!("[erased]'s ring {}", ring.id));
    assert_eq!(master.read(&character.path)["username"], format!("character.{}", character.id));
    assert_eq!(master.read(&hosted.path)["note"], "[erased] is ill");
    assert_eq!(column(&master.list("/quests?q=erased"), "id"), [session.id]);
    guild.assert_balanced();
}

#[test]
fn a_hunter_who_is_named_after_a_quest_or_an_item_takes_no_word_from_the_guild() {
    let guild = Guild::new();
    let hunter = guild.hunter_with(json!({"name": "Wolf"}));
    let first = guild.simple_quest(json!({"title": "Slay the Goblin King"}));
    let sword = guild.create("/items", json!({"name": "Excalibur"}));
    for name in ["Goblin King", "Excalibur"] {
        guild.master.patch(&hunter.path, json!({"name": name})).expect_ok();
    }
    let titles = ["The Goblin King returns", "Excalibur's keeper", "Wolf hunt"];
    let later = titles.map(|title| guild.simple_quest(json!({"title": title, "loot": loot(&sword, 1)})));
    for quest in later.iter().chain([&first]) {
        hunter.complete(quest, Solo);
    }

    erase(&guild.master, hunter.id).expect_status(204);

    assert_eq!(later.map(|quest| guild.master.read(&quest.path)["title"].clone()), titles);
    assert_eq!(guild.master.read(&first.path)["title"], "Slay the Goblin King");
    assert_eq!(guild.master.read(&sword.path)["name"], "Excalibur");
}

#[test]
fn a_full_treasury_does_not_stop_an_erasure() {
    let guild = TestGuild::new();
    let hunter = guild.hunter_owning(coppers(5));
    guild.database.connect().execute("UPDATE treasury_stripes SET balance = 562949953421312 - stripe / 15");
    guild.master.delete(&hunter.path).expect_problem(409, "balance_limit");

    erase(&guild.master, hunter.id).expect_status(204);
}

#[test]
fn deleting_a_completed_quest_needs_rewards_as_well() {
    let guild = Guild::new();
    let quest = guild.quest(Rank::C);
    guild.hunter(50).complete(&quest, Solo);

    expect_lacks(&guild.scoped_key(&["quests"]).delete(&quest.path), "rewards");
    guild.scoped_key(&["quests", "rewards"]).delete(&quest.path).expect_status(204);
}
