//! `Idempotency-Key`: a request sent again has one effect and one answer.

use crate::support::*;

const REPLAYED: &str = "Idempotency-Replayed";

fn keyed(client: &Client, key: &str) -> Client {
    client.with_header("Idempotency-Key", key)
}

fn gift(coppers: i64) -> Value {
    json!({"amount_coppers": coppers, "reason": "A gift"})
}

#[test]
fn a_repeated_creation_gets_the_first_answer_even_after_the_resource_changed() {
    let guild = Guild::new();
    let request = keyed(&guild.master, "one").request("POST", "/quests").json(&Rank::C.quest());

    let first = request.send();
    guild.master.patch(first.header("Location").unwrap(), json!({"title": "Changed"})).expect_ok();
    let again = request.send();

    assert_eq!(again.expect_status(201), first.json);
    assert_eq!((first.header(REPLAYED), again.header(REPLAYED)), (None, Some("true")));
    assert_eq!(again.header("Location"), first.header("Location"));
    assert_eq!(guild.master.board().len(), 1);
}

#[test]
fn another_request_under_a_used_key_is_refused() {
    let guild = Guild::new();
    let (aria, bram, quest) = (guild.hunter(50), guild.hunter(50), guild.quest(Rank::C));
    let (giver, player) = (keyed(&guild.master, "gift"), keyed(&guild.master, "take"));
    giver.post(&aria.at("adjustments"), gift(5)).expect_ok();
    player.acting_as(&aria).take(&quest, Solo).expect_ok();

    for reply in [
        giver.post(&aria.at("adjustments"), gift(6)),
        giver.post(&bram.at("adjustments"), gift(5)),
        player.acting_as(&bram).take(&quest, Solo),
    ] {
        reply.expect_problem(422, "idempotency_key_reused");
    }
    assert_eq!((aria.purse(), bram.purse()), (5, 0));
}

#[test]
fn each_user_has_keys_of_their_own() {
    let guild = Guild::new();

    for hunter in [guild.hunter(50), guild.hunter(50), guild.other_guild().hunter(50)] {
        let reply = keyed(&hunter, "one").post("/hunters/me/hero", json!({"class": "mage"}));
        assert_eq!((reply.status, reply.header(REPLAYED)), (201, None));
    }
}

#[test]
fn a_guilds_api_keys_share_their_idempotency_keys_with_each_other_and_with_no_person() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let pay = |client: &Client| keyed(client, "receipt").post(&aria.at("adjustments"), gift(5));
    let first = pay(&guild.scoped_key(&["rewards"])).expect_ok();

    for key in [guild.scoped_key(&["rewards", "act"]), guild.api_key("Bot").1] {
        let again = pay(&key);
        assert_eq!((again.expect_ok(), again.header(REPLAYED)), (first.clone(), Some("true")));
    }
    pay(&guild.scoped_key(&["read"])).expect_problem(403, "forbidden");
    assert_eq!(aria.purse(), 5);

    assert_eq!(pay(&guild.master).header(REPLAYED), None);
    let foreign = keyed(&guild.other_guild().api_key("Bot").1, "receipt").post("/guild/adjustments", gift(5));
    assert_eq!((foreign.status, foreign.header(REPLAYED), aria.purse()), (200, None, 10));
}

#[test]
fn another_api_key_replays_only_with_every_permission_that_the_request_relied_on() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    aria.take(&quest, Solo).expect_ok();
    let release = |permissions: &[&str]| keyed(&guild.scoped_key(permissions), "one").abandon(&quest);
    let first = release(&["review"]).expect_ok();

    release(&["read"]).expect_problem(403, "forbidden");
    assert_eq!(release(&["review", "act"]).expect_ok(), first);
}

#[test]
fn a_key_outlasts_the_sign_in_that_used_it() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    let first = keyed(&aria, "one").take(&quest, Solo).expect_ok();

    assert_eq!(keyed(&guild.sign_in(aria.id), "one").take(&quest, Solo).expect_ok(), first);
}

#[test]
fn a_failed_request_stores_nothing() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let fine = || keyed(&guild.master, "fine").post(&aria.at("adjustments"), gift(-5));
    fine().expect_problem(409, "insufficient_funds");
    guild.adjust(&aria, 7).expect_ok();

    assert_eq!(fine().header(REPLAYED), None);
    assert_eq!(aria.purse(), 2);
}

#[test]
fn copies_sent_at_once_have_one_effect() {
    let guild = Guild::new();
    let aria = guild.hunter(50);

    let replies = at_once(0..8, |_| keyed(&guild.master, "one").post(&aria.at("adjustments"), gift(5)));

    let entry = &aria.list("/hunters/me/ledger")[..];
    for reply in &replies {
        assert!(reply.code() == "idempotency_key_in_use" || entry == [reply.expect_ok()], "{reply:?}");
    }
    assert_eq!(aria.purse(), 5);
}

#[test]
fn routes_that_return_a_secret_ignore_the_key() {
    let guild = Guild::new();
    let master = keyed(&guild.master, "one");

    for (path, body, secret) in
        [("/api-keys", json!({"name": "Bot"}), "key"), (&guild.hunter(50).at("tokens"), json!({}), "refresh_token")]
    {
        let [first, second] = [(); 2].map(|()| master.post(path, body.clone()).expect_ok());
        assert_ne!(first[secret], second[secret]);
    }
}

#[test]
fn a_key_is_up_to_255_characters() {
    let guild = Guild::new();
    let post = |length| keyed(&guild.master, &"k".repeat(length)).post("/guild/adjustments", gift(1));

    post(255).expect_ok();
    post(256).expect_problem(422, "validation_failed");
}
