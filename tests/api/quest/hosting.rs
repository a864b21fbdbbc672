//! A session's host, and their reward.

use crate::support::*;

fn paying_hosts() -> Guild {
    let guild = Guild::new();
    guild.change_rules(json!({"host_reward": {"amount_coppers": 70, "renown": 3}})).expect_ok();
    guild
}

fn hosted_by(guild: &Guild, host: i64, hunters: &[&Hunter]) -> Resource {
    guild.session_with(json!({"seats": 2, "host_id": host}), hunters)
}

/// Their money and renown.
fn fortune(hunter: &Hunter) -> (i64, i64) {
    (hunter.purse(), int(&hunter.read(&hunter.path)["renown"]))
}

#[test]
fn a_host_runs_their_own_session_and_no_other_but_cannot_change_its_pay() {
    let guild = Guild::new();
    let [host, aria, bram] = [50; 3].map(|power| guild.hunter(power));
    let character = guild.character_of(&host);
    let (own, other) = (hosted_by(&guild, character.id, &[&aria, &bram]), hosted_by(&guild, bram.id, &[&aria]));
    assert_has(&aria.read(&own.path), json!({"host_id": character.id, "host_name": character.name}));
    guild.master.patch(&own.path, json!({"host_id": guild.other_guild().hunter(50).id})).expect_invalid(&["host_id"]);
    let remove = |quest: &Resource| host.delete(&quest.at(&format!("sign-ups/{}", aria.id)));
    for refused in [host.start(&other, json!({})), host.settle(&other, json!({})), remove(&other)] {
        expect_lacks(&refused, "review");
    }
    expect_lacks(&host.cancel(&other), "quests");

    remove(&own).expect_ok();
    host.start(&own, json!({})).expect_ok();
    host.abandon(&own).expect_ok();
    expect_lacks(&host.settle(&own, json!({"reward_coppers": 999})), "rewards");
    expect_lacks(&host.settle(&own, json!({"host_reward": {"amount_coppers": 999, "renown": 0}})), "rewards");
    host.settle(&own, hunter_ids(&[&bram, &character])).expect_problem(403, "own_affair");
    assert_eq!(host.settle(&own, json!({})).expect_ok()["host_reward"], Value::Null);

    assert_eq!([&bram, &host, &character].map(|hunter| hunter.purse()), [50, 0, 0]);
}

#[test]
fn a_host_with_a_seat_cannot_rule_that_they_go_alone() {
    let guild = Guild::new();
    let [host, aria] = [50; 2].map(|power| guild.hunter(power));
    let session = hosted_by(&guild, host.id, &[&host, &aria]);

    host.start(&session, hunter_ids(&[&host])).expect_problem(403, "own_affair");
    assert_eq!(items(&host.start(&session, json!({})).expect_ok()["hunters"]).len(), 2);
}

#[test]
fn the_host_is_paid_once_however_the_session_is_completed() {
    let guild = paying_hosts();
    let [host, aria] = [50; 2].map(|power| guild.hunter(power));
    let [settled, submitted, approved, played] = [(); 4].map(|()| hosted_by(&guild, host.id, &[&aria]));
    guild.master.patch(&approved.path, json!({"needs_review": true})).expect_ok();

    let settlement = host.settle(&settled, json!({})).expect_ok();
    assert_has(
        &settlement,
        json!({"awards": [], "host_reward": {"hunter_id": host.id, "amount_coppers": 70, "renown": 3}}),
    );
    assert_eq!(host.read(&settled.at("settlement")), settlement);
    for quest in [&submitted, &approved] {
        host.start(quest, json!({})).expect_ok();
        aria.submit(quest).expect_ok();
    }
    assert_eq!(fortune(&host), (140, 6));
    guild.master.post_empty(&approved.at("approve")).expect_ok();
    assert_eq!(fortune(&host), (210, 9));

    let master = int(&guild.master.read("/guild")["master"]["id"]);
    for (quest, body) in [(&played, hunter_ids(&[&aria, &host])), (&hosted_by(&guild, master, &[&aria]), json!({}))] {
        guild
            .master
            .settle(quest, merged(body.clone(), json!({"host_reward": {"amount_coppers": 1, "renown": 0}})))
            .expect_invalid(&["host_reward"]);
        assert_eq!(guild.master.settle(quest, body).expect_ok()["host_reward"], Value::Null);
    }
    assert_eq!(fortune(&host), (235, 9));
    guild.assert_balanced();
}

#[test]
fn an_amendment_moves_the_hosts_reward_only_when_it_says_so() {
    let guild = paying_hosts();
    let (host, [other, aria, bram]) = (guild.officer(&["review", "rewards"]), [50; 3].map(|power| guild.hunter(power)));
    let quest = hosted_by(&guild, host.id, &[&aria]);
    let awards = json!({"awards": [{"hunter_id": aria.id, "amount_coppers": 5}]});
    let settled = host.settle(&quest, awards).expect_ok();
    let amend = |officer: &Client, body| officer.post(&quest.at("amend"), body);
    let less = json!({"host_reward": {"amount_coppers": 20, "renown": 1}});
    guild.change_rules(json!({"host_reward": {"amount_coppers": 900, "renown": 0}})).expect_ok();

    let amended = amend(&host, hunter_ids(&[&aria, &bram])).expect_ok();
    guild.master.post_empty(&format!("/awards/{}/undo", settled["awards"][0]["award_id"])).expect_ok();
    assert_eq!((&amended["host_reward"], fortune(&host), aria.purse()), (&settled["host_reward"], (70, 3), 25));
    amend(&host, less.clone()).expect_problem(403, "own_affair");
    expect_lacks(&amend(&guild.officer(&["review"]), json!({"host_id": other.id})), "rewards");

    amend(&guild.master, less).expect_ok();
    assert_eq!(fortune(&host), (20, 1));
    let moved = amend(&guild.master, json!({"host_id": other.id})).expect_ok();
    assert_eq!(
        ([fortune(&host), fortune(&other)], &aria.read(&quest.path)["host_id"]),
        ([(0, 0), (20, 1)], &json!(other.id))
    );
    guild.master.post_empty(&format!("/awards/{}/undo", moved["host_reward"]["award_id"])).expect_ok();
    assert_eq!(amend(&guild.master, json!({"result": "Won."})).expect_ok()["host_reward"], Value::Null);
    assert_eq!(fortune(&other), (0, 0));
    guild.assert_balanced();
}

#[test]
fn a_session_outlives_its_host() {
    let guild = paying_hosts();
    let aria = guild.hunter(50);
    for how in ["", "?erase=true"] {
        let host = guild.hunter(50);
        let [done, open] = [(); 2].map(|()| hosted_by(&guild, host.id, &[&aria]));
        host.settle(&done, json!({})).expect_ok();
        assert_eq!(ids(&aria.list(&format!("/quests?sign_up=true&state=any&host_id={}", host.id))), [done.id, open.id]);

        guild.master.delete(&format!("{}{how}", host.path)).expect_ok();

        assert_has(&aria.read(&open.path), json!({"host_id": null, "host_name": null}));
        assert_has(&guild.events("quest.updated").pop().unwrap()["data"], json!({"quest_id": open.id, "host": null}));
        assert_eq!(guild.master.settle(&open, json!({})).expect_ok()["host_reward"], Value::Null);
        guild.master.post(&done.at("amend"), json!({"reward_coppers": 60})).expect_ok();
        assert_eq!(
            json!(guild.master.list("/events")).to_string().contains(&format!("\"{}\"", host.name)),
            how.is_empty()
        );
    }
    guild.assert_balanced();
}
