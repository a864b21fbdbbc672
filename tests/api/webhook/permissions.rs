//! A webhook depends on the permissions of whoever last set its URL.

use super::*;

fn paused<const N: usize>(guild: &Guild, webhooks: [&Resource; N]) -> [bool; N] {
    webhooks.map(|webhook| guild.master.read(&webhook.path)["paused"] == true)
}

#[test]
fn setting_a_json_webhooks_url_also_needs_read() {
    let (guild, receiver) = (guild_allowing_loopback(), Receiver::accepting());
    let (steward, url) = (guild.scoped_key(&["settings"]), json!({"url": receiver.url}));
    let webhook = hook(&guild.scoped_key(&["settings", "quests"]), &receiver, json!({}));
    for reply in [steward.post("/webhooks", url.clone()), steward.patch(&webhook.path, url.clone())] {
        assert_says(&reply.expect_problem(403, "forbidden")["detail"], &["\"read\""], &[]);
    }
    steward.patch(&webhook.path, json!({"types": ["quest.*"], "paused": true})).expect_ok();
    unpause(&steward, &webhook).expect_ok();
    steward.patch(&hook(&steward, &receiver, json!({"format": "discord"})).path, url).expect_ok();
}

#[test]
fn a_webhook_pauses_when_its_owner_loses_a_required_permission() {
    let (guild, receiver, channel) = (guild_allowing_loopback(), Receiver::accepting(), Receiver::accepting());
    let officer = guild.officer(&["settings", "quests"]);
    let (json, discord) =
        (hook_for_quests(&officer, &receiver), hook(&officer, &channel, json!({"format": "discord"})));
    let masters = hook(&guild.master, &channel, json!({"types": ["rulebook.*"]}));
    for (left, expected) in [(&["settings", "read"][..], [false; 3]), (&["settings"], [true, false, false])] {
        guild.set_permissions(&officer, left);
        assert_eq!(paused(&guild, [&json, &discord, &masters]), expected, "{left:?}");
    }
    post(&guild, "Rats");
    channel.until("Rats");
    guild.set_permissions(&officer, &["read"]);
    assert_eq!(paused(&guild, [&json, &discord, &masters]), [true, true, false]);
    let pauses = guild.events("webhook.paused");
    assert_eq!(column(&pauses, "data/webhook_id"), [json.id, discord.id]);
    assert_eq!(pauses[0]["data"]["reason"], guild.master.read(&json.path)["last_error"]);
    assert!(receiver.received().is_empty());

    // Or an officer who may not read could turn every event back on for themselves.
    unpause(&guild.appoint(&officer, &["settings"]), &json).expect_problem(403, "forbidden");
    let heir = guild.officer(&["settings", "read"]);
    unpause(&heir, &json).expect_ok();
    receiver.until("Rats");
    guild.master.delete(&heir.path).expect_ok();
    assert_eq!(paused(&guild, [&json]), [true]);
}

#[test]
fn a_webhook_depends_on_whoever_last_set_its_url_and_on_the_hunter_they_acted_as() {
    let (guild, receiver) = (guild_allowing_loopback(), Receiver::accepting());
    let (key, bot) = guild.api_key("Bot");
    let [sender, steward] = [&["act", "settings", "read"][..], &["settings", "read"]].map(|held| guild.officer(held));
    let [kept, handed_on] = [(); 2].map(|()| hook_for_quests(&bot, &receiver));
    guild.master.patch(&handed_on.path, json!({"url": receiver.url})).expect_ok();
    let [by_pair, by_master] = [&*sender, &guild.master].map(|it| hook_for_quests(&it.acting_as(&steward), &receiver));
    let all = [&kept, &handed_on, &by_pair, &by_master];

    guild.master.delete(&key.path).expect_ok();
    assert_eq!(paused(&guild, all), [true, false, false, false]);
    guild.set_permissions(&sender, &["settings", "read"]);
    assert_eq!(paused(&guild, all), [true, false, true, false]);
    guild.set_permissions(&steward, &[]);
    assert_eq!(paused(&guild, all), [true, false, true, true]);
}

#[test]
fn a_webhook_made_just_as_its_key_is_deleted_does_not_run() {
    let (guild, receiver) = (guild_allowing_loopback(), Receiver::accepting());
    for _ in 0..10 {
        let (key, bot) = guild.api_key("Bot");
        let make = || bot.post("/webhooks", json!({"url": receiver.url}));
        let (made, _) = both(make, || guild.master.delete(&key.path).expect_ok());
        assert!(matches!(made.status, 201 | 401), "{made:?}");
    }
    assert!(!column(&guild.master.list("/webhooks"), "paused").contains(&json!(false)));
}
