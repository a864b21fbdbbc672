//! External ids and metadata, which every kind of resource has.

use crate::support::*;

/// For hunters, parties and quests in turn: the collection, and a way to make a valid body for it.
fn for_each_kind(guild: &Guild, check: impl Fn(&str, &dyn Fn(Value) -> Value)) {
    let fresh = || guild.hunter(50).id;
    check("/hunters", &|fields| {
        merged(json!({"username": format!("new-{}", fresh()), "name": "N", "power": 50}), fields)
    });
    check("/parties", &|fields| merged(json!({"name": fresh().to_string(), "member_ids": [fresh(), fresh()]}), fields));
    check("/quests", &|fields| merged(Rank::C.quest(), fields));
}

#[test]
fn an_external_id_is_unique_in_its_kind_and_finds_its_resource() {
    let guild = Guild::new();

    for_each_kind(&guild, |collection, body| {
        let tagged = json!({"external_id": "discord:42"});
        let (first, second) =
            (guild.create(collection, body(tagged.clone())), guild.create(collection, body(json!({}))));

        guild.master.post(collection, body(tagged.clone())).expect_problem(409, "external_id_taken");
        guild.master.patch(&second.path, tagged.clone()).expect_problem(409, "external_id_taken");
        guild.master.patch(&first.path, tagged).expect_ok();
        assert_eq!(ids(&guild.master.list(&format!("{collection}?external_id=discord%3A42"))), [first.id]);
        assert!(guild.master.list(&format!("{collection}?external_id=discord")).is_empty());

        let cleared = guild.master.patch(&first.path, json!({"external_id": null}));
        if collection == "/quests" {
            assert!(second.json["external_id"].is_string());
            cleared.expect_invalid(&["external_id"]);
        } else {
            assert!(second.json["external_id"].is_null() && cleared.expect_ok()["external_id"].is_null());
        }
    });
}

#[test]
fn metadata_is_an_object_of_up_to_4_kib_that_is_replaced_whole() {
    let guild = Guild::new();
    let sized = |bytes: usize| json!({"metadata": {"k": "x".repeat(bytes - r#"{"k":""}"#.len())}});

    for_each_kind(&guild, |collection, body| {
        let rich = json!({"colour": "röd", "tags": [1, 2.5, null, {"deep": true}], "snowflake": 1_234_567_890_123_456_789_u64});
        let resource = guild.create(collection, body(json!({"metadata": rich})));
        assert_eq!(guild.master.read(&resource.path)["metadata"], rich);

        guild.master.patch(&resource.path, json!({"metadata": {"other": 1}})).expect_ok();
        assert_eq!(guild.master.patch(&resource.path, json!({})).expect_ok()["metadata"], json!({"other": 1}));

        guild.master.patch(&resource.path, sized(4096)).expect_ok();
        for bad in [sized(4097), json!({"metadata": [1]}), json!({"metadata": "text"})] {
            guild.master.patch(&resource.path, bad).expect_invalid(&["metadata"]);
        }
    });
}
