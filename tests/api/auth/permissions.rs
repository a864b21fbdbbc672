//! Giving permissions, using them through another, and losing them.

use std::thread;
use std::time::Duration;

use super::sign_in::claims;
use crate::support::*;

#[test]
fn permissions_are_shown_as_given_on_the_hunter_the_token_and_the_key() {
    let guild = Guild::new();
    let (officer, plain) = (guild.officer(&["act", "review", "review"]), guild.hunter(50));
    let given = json!(["review", "act"]);

    assert_has(&guild.master.read(&officer.path), json!({"permissions": given, "player_id": null, "retired": false}));
    assert_eq!(guild.master.read(&plain.path)["permissions"], json!([]));
    assert_has(&claims(officer.token()), json!({"role": "hunter", "permissions": given}));
    for (body, expected) in [
        (json!({"name": "All"}), json!(PERMISSIONS)),
        (json!({"name": "None", "permissions": []}), json!([])),
        (json!({"name": "Some", "permissions": given}), given),
    ] {
        assert_eq!(guild.master.read(&guild.create("/api-keys", body).path)["permissions"], expected);
    }
    for bad in [json!(["admin"]), json!("read"), json!(null), json!([null])] {
        guild.master.patch(&plain.path, json!({"permissions": bad})).expect_problem(422, "validation_failed");
        let key = guild.master.post("/api-keys", json!({"name": "Bot", "permissions": bad}));
        key.expect_problem(422, "validation_failed");
    }
}

#[test]
fn me_tells_whom_a_request_is_handled_as() {
    let guild = TestGuild::new();
    let (officer, key) = (guild.officer(&["quests", "review"]), guild.scoped_key(&["review", "act"]));
    let other_key = guild.scoped_key(&["roster", "act"]);

    for (client, role, permissions, hunter) in [
        (&guild.master, "guild_master", &PERMISSIONS[..], None),
        (&key, "api_key", &["review", "act"], None),
        (&officer.client, "hunter", &["quests", "review"], Some(officer.id)),
        (&key.acting_as(&officer), "hunter", &["review"], Some(officer.id)),
        (&other_key.acting_as(&officer), "hunter", &["read"], Some(officer.id)),
        (&guild.sign_in(officer.id).client, "hunter", &[], Some(officer.id)),
    ] {
        assert_eq!(client.read("/auth/me"), json!({"role": role, "permissions": permissions, "hunter_id": hunter}));
    }
}

#[test]
fn the_ledger_names_who_sent_a_request_for_a_hunter() {
    let guild = Guild::new();
    let (aria, treasurer) = (guild.hunter(50), guild.officer(&["rewards"]));

    guild.master.acting_as(&aria).complete(&guild.quest(Rank::C), Solo);
    let paid = guild.scoped_key(&["act", "rewards"]).acting_as(&treasurer).post(&aria.at("adjustments"), adjustment(1));

    let entries = json!([{"by": treasurer.name, "via": "Bot"}, {"by": aria.name, "via": "Guild Master"}]);
    assert_has(&json!(aria.list("/hunters/me/ledger")), entries.clone());
    assert_has(&paid.expect_ok(), entries[0].clone());
}

#[test]
fn only_read_opens_held_quests_and_other_hunters_events() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    aria.take(&quest, Solo).expect_ok();
    guild.adjust(&aria, 5).expect_ok();
    guild.events("money.adjusted");

    for reader in [guild.officer(&["read"]).client, guild.scoped_key(&["read"])] {
        reader.get(&quest.path).expect_ok();
        assert_eq!(ids(&reader.list("/quests?state=any")), [quest.id]);
        assert_eq!(events_of(&reader, "money.").len(), 1);
    }
    for other in [guild.officer(&["act", "settings"]).client, guild.scoped_key(&["act", "settings"])] {
        other.get(&quest.path).expect_problem(404, "not_found");
        expect_lacks(&other.get("/quests?state=any"), "read");
        assert!(events_of(&other, "money.").is_empty() && events_of(&other, "api_key.").is_empty());
    }
}

#[test]
fn a_bot_relays_a_moderators_approval_and_the_event_and_the_ledger_name_the_moderator() {
    let guild = Guild::new();
    let (moderator, aria) = (guild.hunter_with(json!({"permissions": ["review"]})), guild.hunter(50));
    let (bot, quest) = (guild.scoped_key(&["review", "act"]), guild.awaiting_review(&aria));

    expect_lacks(&bot.acting_as(&aria).post_empty(&quest.at("approve")), "review");
    bot.acting_as(&moderator).post_empty(&quest.at("approve")).expect_ok();

    let actor = json!({"kind": "hunter", "id": moderator.id, "via": {"kind": "api_key", "name": "Bot"}});
    assert_has(&guild.events("quest.completed")[0]["actor"], actor);
    assert_eq!(column(&guild.master.list("/ledger"), "by"), [moderator.name.as_str()]);
}

#[test]
fn a_lost_permission_is_gone_at_once_here_and_after_two_seconds_on_every_server() {
    let guild = TestGuild::new();
    let (second, officer) = (guild.second_server(), guild.officer(&["read"]));
    let (there, relayed) = (officer.via(&second), guild.master.acting_as(&officer).via(&second));
    there.get("/ledger").expect_ok();
    relayed.get("/ledger").expect_ok();
    let mut streams = [officer.stream(), there.stream()];
    let (mut relayed_stream, bystander) = (relayed.stream(), guild.hunter(50));

    guild.set_permissions(&officer, &[]);

    officer.get("/ledger").expect_problem(401, "unauthorized");
    // A slow machine only makes the first try later.
    thread::sleep(Duration::from_secs(2));
    there.get("/ledger").expect_problem(401, "unauthorized");
    expect_lacks(&relayed.get("/ledger"), "read");
    guild.adjust(&bystander, 5).expect_ok();
    guild.quest(Rank::C);
    for stream in &mut streams {
        assert!(stream.expect_end().iter().all(|event| event["type"] != "money.adjusted"));
    }
    let mut heard = std::iter::from_fn(|| relayed_stream.next_event()).take_while(|it| it["type"] != "quest.created");
    assert!(heard.all(|event| event["type"] != "money.adjusted"));

    let renewed = there.signed_in(&there.refresh(&officer.tokens).expect_ok());
    expect_lacks(&renewed.get("/ledger"), "read");
    renewed.get("/hunters/me").expect_ok();
}

#[test]
fn a_gained_permission_comes_with_a_refresh_but_never_to_a_minted_token() {
    let guild = Guild::new();
    let aria = guild.officer(&[]);
    let minted = guild.sign_in(aria.id);

    guild.set_permissions(&aria, &["read"]);

    aria.signed_in(&aria.refresh(&aria.tokens).expect_ok()).get("/ledger").expect_ok();
    expect_lacks(&minted.get("/ledger"), "read");
    expect_lacks(&minted.signed_in(&minted.refresh(&minted.tokens).expect_ok()).get("/ledger"), "read");
}

#[test]
fn what_an_officer_made_ends_with_the_permission_that_made_it() {
    let guild = TestGuild::new();
    let bot = guild.scoped_key(&PERMISSIONS);

    // What is left of the officer's permissions; then whether the token, the open link and the two personal links last.
    for (left, lasting) in [
        (Some(&["roster", "rewards", "act", "settings"][..]), [true, true, true, true]),
        (Some(&["roster", "act"]), [true, true, true, false]),
        (Some(&["roster", "rewards"]), [false, true, false, false]),
        (Some(&["rewards", "act"]), [true, false, false, false]),
        (None, [false; 4]),
    ] {
        for is_relayed in [false, true] {
            let officer = guild.officer(&["roster", "rewards", "act"]);
            let maker = if is_relayed { bot.acting_as(&officer) } else { officer.client.clone() };
            let (aria, treasurer) = (guild.hunter(50), guild.hunter_with(json!({"permissions": ["rewards"]})));
            let minted = maker.post_empty(&aria.at("tokens")).expect_ok();
            let links = [json!({}), json!({"hunter_id": aria.id}), json!({"hunter_id": treasurer.id})];
            let [open, personal, above] = links.map(|terms| maker.invite(terms));

            match left {
                Some(left) => guild.set_permissions(&officer, left),
                None => drop(guild.master.delete(&officer.path).expect_ok()),
            }

            let token_works = aria.signed_in(&minted).get("/guild").is_ok();
            let found = [
                token_works,
                is_invitation_open(&guild, &open),
                is_invitation_open(&guild, &personal),
                is_invitation_open(&guild, &above),
            ];
            assert_eq!(found, lasting, "{left:?}, relayed: {is_relayed}");
            assert_eq!(aria.refresh(&minted).is_ok(), token_works);
            aria.get("/guild").expect_ok();
        }
    }
}
