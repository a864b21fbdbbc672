//! What a `json` webhook is sent, and what follows from each answer.

use chrono::{TimeDelta, Utc};

use super::*;
use crate::operations::backup::back_up;
use crate::support::receiver::Answer;

#[test]
fn a_webhook_gets_each_of_its_guilds_later_events_once_as_the_feed_gives_them() {
    let (guild, all, some) = (guild_allowing_loopback(), Receiver::accepting(), Receiver::accepting());
    let second = Server::start(allowing_loopback().database(&guild.database.url()));
    let aria = guild.hunter_with(json!({"external_id": "discord:1"}));
    hook(&guild.master, &some, json!({"types": ["money.*", "quest.completed"]}));
    let webhook = hook(&guild.master, &all, json!({}));

    guild.other_guild().quest(Rank::C);
    let writers = [guild.master.clone(), guild.master.via(&second)].map(|master| Guild { master });
    at_once(&writers, |writer| [(); 20].map(|()| writer.adjust(&aria, 1).expect_ok()));
    aria.complete(&guild.quest(Rank::C), Solo);

    assert_eq!(all.until("quest.completed"), guild.master.list("/events")[2..]);
    assert_eq!(some.until("quest.completed"), guild.master.list("/events?type=money.*,quest.completed"));
    let verifier = standardwebhooks::Webhook::new(text(&webhook.json["secret"])).unwrap();
    for request in all.received() {
        verifier.verify(&request.body, &(&request.headers).try_into().unwrap()).unwrap();
    }
}

#[test]
fn a_failed_delivery_is_retried_under_the_same_id_after_retry_after_or_on_request() {
    let guild = guild_allowing_loopback();
    let receiver = Receiver::start(|_, turn| match turn {
        0 => Answer::Status(404),
        1 | 2 => Answer::Full(503, "Retry-After: 7200\r\n".into(), String::new()),
        _ => Answer::Status(200),
    });
    let webhook = hook_for_quests(&guild.master, &receiver);
    let await_long_wait = || {
        eventually("it waits for two hours", || {
            let now = guild.master.read(&webhook.path);
            now["next_attempt_at"].is_string() && time(&now["next_attempt_at"]) > Utc::now() + TimeDelta::minutes(100)
        });
    };
    for title in ["Rats", "Wolves"] {
        post(&guild, title);
    }
    await_long_wait();
    assert_says(&guild.master.read(&webhook.path)["last_error"], &["503"], &[]);
    unpause(&guild.master, &webhook).expect_ok();
    await_long_wait();
    guild.master.post_empty(&webhook.at("test")).expect_ok();

    let mut bodies = receiver.until("Wolves");
    assert_eq!(bodies.remove(3)["type"], "webhook.test");
    assert_eq!(titles(&bodies), ["Rats", "Rats", "Rats", "Rats", "Wolves"]);
    let ids: Vec<_> = receiver.received().iter().map(|request| request.headers["webhook-id"].clone()).collect();
    assert_eq!(ids.iter().map(|id| *id == ids[0]).collect::<Vec<_>>(), [true, true, true, false, true, false]);
    assert_has(&guild.master.read(&webhook.path), json!({"last_error": null, "next_attempt_at": null}));
}

#[test]
fn a_410_pauses_it_and_unpausing_goes_on_where_it_stopped() {
    let (guild, receiver) =
        (guild_allowing_loopback(), Receiver::start(|_, turn| Answer::Status(if turn == 1 { 410 } else { 204 })));
    let webhook = hook_for_quests(&guild.master, &receiver);
    for title in ["Rats", "Wolves"] {
        post(&guild, title);
    }
    let reason = wait_for_field("paused", &guild, &webhook)["last_error"].take();
    assert_says(&reason, &["410"], &[]);
    assert_has(&guild.events("webhook.paused")[0], json!({"actor": null, "data": {"paused": true, "reason": reason}}));

    post(&guild, "Bears");
    assert_has(&unpause(&guild.master, &webhook).expect_ok(), json!({"paused": false, "last_error": null}));
    assert_eq!(titles(&receiver.until("Bears")), ["Rats", "Wolves", "Wolves", "Bears"]);
}

#[test]
fn three_days_of_failure_pause_it_and_a_new_url_gets_what_it_missed() {
    let (guild, broken, mended) =
        (guild_allowing_loopback(), Receiver::start(|_, _| Answer::Status(500)), Receiver::accepting());
    let webhook = hook_for_quests(&guild.master, &broken);
    post(&guild, "Rats");
    wait_for_field("next_attempt_at", &guild, &webhook);
    guild.database.connect().execute("UPDATE webhooks SET failing_since = now() - interval '3 days'");
    let paused = wait_for_field("paused", &guild, &webhook);
    assert_says(&paused["last_error"], &["three days", "500"], &[]);
    assert_eq!((&paused["next_attempt_at"], guild.events("webhook.paused").len()), (&Value::Null, 1));

    guild.master.patch(&webhook.path, json!({"url": mended.url, "paused": false})).expect_ok();
    assert_eq!(titles(&mended.until("Rats")), ["Rats"]);
}

#[test]
fn a_restored_copy_posts_nothing_until_it_is_unpaused() {
    let (guild, receiver, witness) = (guild_allowing_loopback(), Receiver::accepting(), Receiver::accepting());
    let webhook = hook_for_quests(&guild.master, &receiver);
    let (file, copy) = (back_up(&guild.database), Database::empty());
    let said = run(guildhall().arg("restore").arg(file).args(["--database-url", &copy.url()]), "").expect_ok();
    assert!(said.contains("Webhooks are paused"), "{said}");

    let server = Server::start(allowing_loopback().database(&copy.url()));
    let restored = Guild::first_of(&server);
    hook_for_quests(&restored.master, &witness);
    post(&restored, "Rats");
    witness.until("Rats");
    assert_says(&wait_for_field("paused", &restored, &webhook)["last_error"], &["backup"], &[]);
    assert!(receiver.received().is_empty());
    unpause(&restored.master, &webhook).expect_ok();
    receiver.until("Rats");
}

#[test]
fn only_a_webhook_that_missed_pruned_events_pauses_and_says_so() {
    let guild = TestGuild::with(allowing_loopback().args(&["--keep-events", "1"]));
    let (late, prompt, mut session) = (Receiver::accepting(), Receiver::accepting(), guild.database.connect());
    let [behind, abreast] = [&late, &prompt].map(|receiver| hook_for_quests(&guild.master, receiver));
    guild.master.patch(&behind.path, json!({"paused": true})).expect_ok();
    post(&guild, "Rats");
    wait_for_field("last_success_at", &guild, &abreast);
    session.execute("UPDATE events SET created_at = now() - interval '2 days'");
    guild.server.restart();
    eventually("the events are pruned", || session.number("SELECT count(*) FROM events") == 0);

    post(&guild, "Wolves");
    assert_eq!(titles(&prompt.until("Wolves")), ["Rats", "Wolves"]);
    unpause(&guild.master, &behind).expect_ok();
    assert_says(&wait_for_field("paused", &guild, &behind)["last_error"], &["deleted for their age"], &[]);
    assert_eq!(column(&guild.events("webhook.paused"), "data/webhook_id"), [behind.id]);
    unpause(&guild.master, &behind).expect_ok();
    assert_eq!(titles(&late.until("Wolves")), ["Wolves"]);
}
