//! The events of runs and sessions.

use crate::support::*;

fn types_seen(reader: &Client, quest: i64) -> Vec<Value> {
    let [mut oldest_first, mut newest_first] =
        ["asc", "desc"].map(|order| reader.walk(&format!("/events?order={order}"), 2));
    newest_first.reverse();
    assert_eq!(oldest_first, newest_first);
    oldest_first.retain(|event| event["data"]["quest_id"] == quest);
    column(&oldest_first, "type")
}

#[test]
fn a_quests_event_says_enough_for_a_chat_message() {
    let guild = Guild::new();
    let ([aria, bram], rope) = (["a", "b"].map(|id| guild.hunter_with(json!({"external_id": id}))), guild.item());
    let party =
        guild.create("/parties", json!({"name": "Foxes", "member_ids": [aria.id, bram.id], "external_id": "foxes"}));
    let quest = guild.quest_with(Rank::B, json!({"external_id": "q", "loot": loot(&rope, 2), "renown": 4}));

    aria.take(&quest, Party).expect_ok();
    bram.abandon(&quest).expect_ok();
    aria.complete(&quest, Party);
    guild.master.patch(&quest.path, json!({"title": "Renamed"})).expect_ok();
    guild.master.delete(&quest.path).expect_ok();

    let about = json!({"quest_id": quest.id, "external_id": "q", "rank_name": "B", "starts_at": null, "run_of": null});
    assert_has(
        &guild.events("quest.created")[0]["data"],
        merged(about.clone(), json!({"hunters": [], "taken_by": null})),
    );
    let hunters = json!([{"id": aria.id, "name": aria.name, "external_id": "a"}, {"id": bram.id, "external_id": "b"}]);
    let held = json!({"hunters": hunters, "taken_by": {"kind": "party", "id": party.id, "external_id": "foxes"}});
    for step in ["taken", "abandoned", "completed", "updated", "deleted"] {
        assert_has(&guild.events(&format!("quest.{step}"))[0]["data"], merged(about.clone(), held.clone()));
    }
    let lots = json!([{"item_id": rope.id, "name": rope.json["name"], "quantity": 2}]);
    let paid = json!({"amount_coppers": 2500, "amount_text": "25 silver", "renown": 4, "loot": lots});
    let first =
        merged(paid.clone(), json!({"hunter_id": aria.id, "hunter_name": aria.name, "hunter_external_id": "a"}));
    assert_has(&guild.events("quest.completed")[0]["data"]["payouts"], json!([first, paid]));
}

#[test]
fn only_its_participants_see_the_events_of_a_run() {
    let guild = Guild::new();
    let (outsider, life) = (guild.hunter(50), ["quest.taken", "quest.tasks_finished", "quest.completed"]);
    let (trio, pair, loner) = (guild.party_of_new([70; 3]), guild.party_of_new([100; 2]), guild.hunter(50));

    for (rank, mode, participants) in
        [(Rank::A, Party, &trio.1[..]), (Rank::A, Party, &pair.1[..]), (Rank::C, Solo, &[loner][..])]
    {
        let repeatable = guild.quest_with(rank, merged(tasks(&[("wolf", 1)]), json!({"repeat": "once"})));
        let (last, mut overheard) = (participants.last().unwrap(), outsider.stream());
        let mut heard = last.stream();
        let run = participants[0].take(&repeatable, mode).expect_ok();
        guild.master.report(&[last], "wolf", 1).expect_ok();
        last.submit(&repeatable).expect_ok();
        guild.item();

        let data = json!({"quest_id": run["id"], "external_id": run["external_id"], "run_of": repeatable.id});
        let data = merged(data, json!({"run_of_external_id": repeatable.json["external_id"]}));
        assert_has(&heard.until("quest.completed").pop().unwrap()["data"], data);
        assert!(overheard.until("item.created").iter().all(|event| event["data"]["quest_id"] != run["id"]));
        for reader in participants.iter().map(|goer| &goer.client).chain([&guild.master]) {
            assert_eq!(types_seen(reader, id(&run)), life);
        }
        assert!(types_seen(&outsider, id(&run)).is_empty());
    }
    guild.master.patch(&trio.0.path, json!({"member_ids": [trio.1[0].id, outsider.id]})).expect_ok();
    let runs_seen =
        |hunter: &Hunter| hunter.list("/events").iter().filter(|event| event["data"]["run_of"].is_i64()).count();
    assert_eq!([&outsider, &trio.1[2]].map(runs_seen), [0, 3]);
}

#[test]
fn the_whole_guild_sees_the_events_of_a_session() {
    let guild = Guild::new();
    let (aria, bram, outsider) =
        (guild.hunter(90), guild.hunter_with(json!({"power": 90, "external_id": "b"})), guild.hunter(50));
    let quest = guild.session(1, &[&aria, &bram]);

    aria.leave(&quest).expect_ok();
    guild.master.settle(&quest, json!({})).expect_ok();

    let story = ["created", "signed_up", "signed_up", "sign_up_left", "seated", "taken", "completed"];
    assert_eq!(types_seen(&outsider, quest.id), story.map(|step| format!("quest.{step}")));
    let of_bram = json!({"hunter_id": bram.id, "hunter_name": bram.name, "hunter_external_id": "b", "seats": 1});
    let place = |position, seated, signed_up| {
        merged(of_bram.clone(), json!({"position": position, "seated": seated, "signed_up": signed_up}))
    };
    assert_has(&guild.events("quest.signed_up")[1]["data"], place(2, false, 2));
    assert_has(&guild.events("quest.seated")[0]["data"], place(1, true, 1));
    assert_has(
        &guild.events("quest.sign_up_left")[0]["data"],
        json!({"hunter_id": aria.id, "position": 1, "signed_up": 1}),
    );
}
