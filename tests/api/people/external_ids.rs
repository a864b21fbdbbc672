//! `external:` in place of an id, and the list of members.

use crate::support::*;

fn external(id: &str) -> String {
    format!("external:{}", encoded(id).replace('+', "%20"))
}

#[test]
fn an_external_id_names_a_hunter_in_a_path_a_query_the_acting_header_and_a_body() {
    let guild = Guild::new();
    guild.allow_player_parties();
    let sender = guild.api_key("Bot").1.acting_as(&guild.hunter(50));

    for external_id in ["discord:42", "a/b?c#d", "50% + 1", "%41", "Zoë 勇者", "7", "me", "external:x"] {
        let (hunter, named) = (guild.hunter_with(json!({"external_id": external_id})), external(external_id));
        let (acting, quest) = (guild.master.with_header("Act-As-Hunter", &named), guild.quest(Rank::C));

        assert_eq!(id(&guild.master.read(&format!("/hunters/{named}"))), hunter.id, "{external_id}");
        guild.master.post(&format!("/hunters/{named}/adjustments"), adjustment(5)).expect_ok();
        let advice =
            guild.master.read(&format!("/recommendations?hunter_id={}", encoded(&format!("external:{external_id}"))));
        assert_eq!(advice, hunter.read("/recommendations"));
        acting.complete(&quest, Solo);
        assert_eq!(hunter.read(&format!("/hunters/{named}"))["money_coppers"], 55);
        let offer =
            sender.post("/offers", json!({"kind": "party", "to_external_id": external_id, "party_name": "Owls"}));
        assert_eq!(offer.expect_status(201)["to"]["id"], hunter.id);
    }
}

#[test]
fn an_unknown_external_id_is_hunter_not_found() {
    let guild = Guild::new();
    guild.allow_player_parties();
    guild.other_guild().hunter_with(json!({"external_id": "foreign"}));
    let (aria, quest) = (guild.hunter_with(json!({"external_id": "aria"})), guild.quest(Rank::C));

    for unknown in ["nobody", "foreign", "ARIA"] {
        let named = external(unknown);
        let acting = guild.master.with_header("Act-As-Hunter", &named);
        for reply in [
            guild.master.get(&format!("/hunters/{named}")),
            guild.master.delete(&format!("/hunters/{named}")),
            guild.master.post_empty(&format!("/hunters/{named}/tokens")),
            guild.master.get(&format!("/recommendations?hunter_id={named}")),
            acting.get("/hunters/me"),
            acting.take(&quest, Solo),
            acting.submit(&quest),
        ] {
            reply.expect_problem(404, "hunter_not_found");
        }
        let offer = json!({"kind": "party", "to_external_id": unknown, "party_name": "Owls"});
        guild.master.acting_as(&aria).post("/offers", offer).expect_invalid(&["to_external_id"]);
    }
    for broken in ["external:", "external:%00", "external:%FF"] {
        guild.master.get(&format!("/hunters/{broken}")).expect_status(404);
        guild.master.with_header("Act-As-Hunter", broken).get("/guild").expect_status(404);
    }
}

#[test]
fn an_external_id_opens_nothing_that_an_id_would_not() {
    let guild = Guild::new();
    let (aria, _) = (guild.hunter(50), guild.hunter_with(json!({"external_id": "bram"})));

    aria.get("/hunters/external:bram").expect_problem(403, "forbidden");
    for named in ["external:bram", "external:nobody"] {
        aria.with_header("Act-As-Hunter", named).get("/hunters/me").expect_problem(403, "forbidden");
    }
}

#[test]
fn only_a_key_or_a_reader_learns_whose_an_external_id_is() {
    let guild = Guild::new();
    guild.allow_gifts();
    let (bram, quest) = (guild.hunter_with(json!({"external_id": "bram"})), guild.quest(Rank::C));
    let aria = guild.hunter_owning(coppers(9));
    guild.master.patch(&aria.path, json!({"external_id": "aria"})).expect_ok();
    guild.hunter_with(json!({"external_id": "alt", "player_id": aria.id}));
    let probes = |client: &Client, id: &str| {
        let (named, acting) = (external(id), client.with_header("Act-As-Hunter", external(id)));
        let trade = json!({"kind": "trade", "to_external_id": id, "give": coppers(1), "want": coppers(1)});
        let replies = [
            client.get(&format!("/leaderboard?around={named}")),
            client.get(&format!("/hunters/{named}")),
            client.get(&format!("/hunters/{named}/hero")),
            client.get(&format!("/recommendations?hunter_id={named}")),
            client.delete(&quest.at(&format!("sign-ups/{named}"))),
            client.post(&format!("/hunters/{named}/spendings"), json!({"memo": "Inn", "amount_coppers": 1})),
            client.post("/hunters/me/gifts", json!({"to_external_id": id, "amount_coppers": 1})),
            client.post("/offers", trade),
            acting.get("/hunters/me"),
            acting.take(&quest, Solo),
            acting.submit(&quest),
        ];
        replies.map(|reply| reply.expect_problem(403, "forbidden")["detail"].clone())
    };

    for client in [&aria.client, &guild.officer(&["act", "settings"]).client] {
        assert_eq!(probes(client, "bram"), probes(client, "nobody"));
    }

    let bot = guild.scoped_key(&["act"]).acting_as(&aria);
    for (client, id) in
        [(&aria.client, "aria"), (&aria.client, "alt"), (&bot, "bram"), (&guild.officer(&["read"]).client, "bram")]
    {
        client.get(&format!("/leaderboard?around={}", external(id))).expect_ok();
    }
    aria.with_header("Act-As-Hunter", external("alt")).take(&quest, Solo).expect_ok();
    bot.post("/hunters/me/gifts", json!({"to_external_id": "bram", "amount_coppers": 1})).expect_ok();
    assert_eq!(bram.purse(), 1);
}

#[test]
fn members_are_public_profiles_whose_external_id_needs_read() {
    let guild = Guild::new();
    let zoe = guild.hunter_with(json!({"name": "Zoë Ash", "username": "secret", "external_id": "chat:1"}));
    let (bram, loner) = (guild.hunter(70), guild.hunter(30));
    let party = guild.party(&[&zoe, &bram]);
    guild.other_guild().hunter(50);
    let card = json!({
        "id": zoe.id, "name": "Zoë Ash", "rank": "B", "rank_name": zoe.read("/hunters/me")["rank_name"], "power": 50,
        "party": {"id": party.id, "name": party.json["name"]}, "external_id": null,
        "profile": {}, "last_played_at": null,
    });

    assert_eq!(ids(&loner.walk("/members", 1)), [zoe.id, bram.id, loner.id]);
    assert_eq!(json!(loner.list("/members?q=ZOE")), json!([card]));
    assert_eq!(json!(guild.scoped_key(&["act"]).list("/members?q=ash")), json!([card]));
    assert_eq!(guild.scoped_key(&["read"]).list("/members?q=ash"), [merged(card, json!({"external_id": "chat:1"}))]);
    assert!(loner.list("/members?q=secret").is_empty(), "a username is private");
}
