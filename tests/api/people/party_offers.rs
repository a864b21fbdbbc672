//! Parties that players form and leave.

use crate::support::*;

fn guild() -> TestGuild {
    let guild = TestGuild::new();
    guild.allow_player_parties();
    guild
}

fn members(party: &Value) -> Vec<i64> {
    ids(items(&party["members"]))
}

#[test]
fn the_first_acceptance_forms_the_party_and_later_ones_join_it() {
    let guild = guild();
    let [aria, bram, cleo, outsider] = [50; 4].map(|power| guild.hunter(power));
    let terms = json!({"kind": "party", "to_hunter_id": bram.id, "party_name": "Owls", "memo": "At dusk"});
    let first = aria.make("/offers", terms);
    let second = aria.offer_party(&cleo);
    assert_fields(&first.json, "id kind from to party_name give want memo created_at expires_at");
    let (from, to) = (json!({"id": aria.id, "name": aria.name}), json!({"id": bram.id, "name": bram.name}));
    assert_has(
        &first.json,
        json!({"kind": "party", "party_name": "Owls", "give": null, "want": null, "memo": "At dusk"}),
    );
    assert_eq!([&first.json["from"], &first.json["to"]], [&from, &to]);
    assert_eq!(
        ((time(&first.json["expires_at"]) - time(&first.json["created_at"])).num_seconds() + 30) / 60,
        7 * 24 * 60
    );
    assert_eq!(ids(&aria.walk("/offers", 1)), [first.id, second.id]);
    assert_eq!(json!(bram.list("/offers")), json!([first.json]));
    assert!(outsider.list("/offers").is_empty() && aria.party_id().is_none());
    aria.accept(&first).expect_problem(403, "forbidden");

    let formed = bram.accept(&first).expect_status(200);
    assert_eq!(cleo.read(&second.path)["party_name"], "Owls");
    let joined = cleo.accept(&second).expect_status(200);

    assert_eq!((text(&formed["name"]), members(&formed)), ("Owls", vec![aria.id, bram.id]));
    assert_eq!((id(&joined), members(&joined)), (id(&formed), vec![aria.id, bram.id, cleo.id]));
    bram.accept(&first).expect_problem(404, "not_found");
    assert!(aria.list("/offers").is_empty());

    guild.events("party.updated");
    let types = |hunter: &Hunter, prefix: &str| column(&events_of(hunter, prefix), "type");
    assert_eq!(types(&bram, "offer."), ["offer.created", "offer.accepted"]);
    assert_eq!(types(&aria, "offer.").len(), 4);
    assert!(types(&outsider, "offer.").is_empty());
    assert_eq!(types(&outsider, "party."), ["party.created", "party.updated"]);
    let data =
        json!({"offer_id": first.id, "kind": "party", "from_id": aria.id, "to_id": bram.id, "party_name": "Owls"});
    assert_has(&events_of(&bram, "offer.")[1], json!({"actor": {"id": bram.id}, "data": data}));
}

#[test]
fn either_hunter_closes_an_offer_and_so_does_time() {
    let guild = guild();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let [withdrawn, declined, expired] = [(); 3].map(|()| aria.offer_party(&bram));
    let mut stream = bram.stream();

    aria.delete(&withdrawn.path).expect_status(204);
    bram.delete(&declined.path).expect_status(204);
    guild.database.connect().execute("UPDATE offers SET expires_at = now() - interval '1 second'");

    for offer in [&withdrawn, &declined, &expired] {
        bram.accept(offer).expect_problem(404, "not_found");
    }
    assert!(bram.list("/offers").is_empty());
    assert_eq!(stream.until("offer.closed").last().unwrap()["data"]["offer_id"], withdrawn.id);
}

#[test]
fn a_bad_offer_names_its_field() {
    let guild = guild();
    let (aria, bram) = (guild.hunter(50), guild.hunter_with(json!({"external_id": "bram"})));
    let good = json!({"kind": "party", "to_hunter_id": bram.id, "party_name": "Owls"});

    for (change, field) in [
        (json!({"to_hunter_id": aria.id}), "to_hunter_id"),
        (json!({"to_hunter_id": guild.other_guild().hunter(50).id}), "to_hunter_id"),
        (json!({"to_hunter_id": null}), "to_hunter_id"),
        (json!({"to_external_id": "bram"}), "to_external_id"),
        (json!({"party_name": null}), "party_name"),
        (json!({"kind": "duel"}), "kind"),
    ] {
        aria.post("/offers", merged(good.clone(), change)).expect_invalid(&[field]);
    }
}

#[test]
fn a_hunter_has_twenty_open_offers_at_most() {
    let guild = guild();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let sent: Vec<_> = (0..20).map(|_| aria.offer_party(&bram)).collect();

    let one_more = json!({"kind": "party", "to_hunter_id": bram.id, "party_name": "Owls"});
    aria.post("/offers", one_more.clone()).expect_problem(409, "too_many_offers");

    bram.offer_party(&aria);
    bram.delete(&sent[0].path).expect_ok();
    aria.post("/offers", one_more).expect_status(201);
}

#[test]
fn everything_is_checked_on_accepting_and_a_refusal_leaves_the_offer_open() {
    let guild = guild();
    let ((_, [of_five, ..]), (pair, [busy, _])) = (guild.party_of_new([50; 5]), guild.party_of_new([50, 50]));
    let (loner, weak, quest) = (guild.hunter(50), guild.hunter(50), guild.quest(Rank::B));
    let (to_the_weak, from_the_weak) = (loner.offer_party(&weak), weak.offer_party(&loner));
    guild.master.patch(&weak.path, json!({"power": 40})).expect_ok();
    let from_the_busy = busy.offer_party(&loner);
    busy.take(&quest, Party).expect_ok();

    for (receiver, offer, code) in [
        (&loner, &of_five.offer_party(&loner), "party_full"),
        (&loner, &from_the_busy, "party_on_quest"),
        (&of_five, &loner.offer_party(&of_five), "hunter_in_party"),
        (&weak, &to_the_weak, "hunter_rank_too_low"),
        (&loner, &from_the_weak, "hunter_rank_too_low"),
    ] {
        receiver.accept(offer).expect_problem(409, code);
        receiver.get(&offer.path).expect_ok();
    }

    assert_eq!(loner.party_id(), None);
    busy.submit(&quest).expect_ok();
    assert_eq!(id(&loner.accept(&from_the_busy).expect_ok()), pair.id);
}

#[test]
fn an_offer_to_or_from_a_hunter_who_cannot_be_in_a_party_is_refused() {
    let guild = guild();
    let ((_, [member, _]), loner, weak) = (guild.party_of_new([50, 50]), guild.hunter(41), guild.hunter(40));
    let retired = guild.hunter_with(json!({"power": 50, "retired": true}));
    let offer = |from: &Hunter, to: &Hunter| {
        from.post("/offers", json!({"kind": "party", "to_hunter_id": to.id, "party_name": "Owls"}))
    };

    for (from, to) in [(&member, &weak), (&loner, &weak), (&weak, &loner)] {
        offer(from, to).expect_problem(409, "hunter_rank_too_low");
    }
    offer(&member, &retired).expect_problem(409, "retired");
    offer(&member, &loner).expect_status(201);
}

#[test]
fn an_offer_into_ones_own_party_or_under_a_taken_name_is_refused() {
    let guild = guild();
    let ((party, [aria, bram]), loner) = (guild.party_of_new([50, 50]), guild.hunter(50));
    let offer = |to: &Hunter| json!({"kind": "party", "to_hunter_id": to.id, "party_name": text(&party.json["name"]).to_uppercase()});

    aria.post("/offers", offer(&bram)).expect_problem(409, "hunter_in_party");
    loner.post("/offers", offer(&guild.hunter(50))).expect_problem(409, "name_taken");
    aria.post("/offers", offer(&loner)).expect_status(201);
}

#[test]
fn offers_close_once_their_hunters_share_a_party_or_their_name_is_taken_by_any_route() {
    let guild = guild();

    for route in ["accept", "form", "edit", "import"] {
        let [aria, bram, cleo, dara] = [50; 4].map(|power| guild.hunter(power));
        let named = |from: &Hunter, to: &Hunter| {
            from.make("/offers", json!({"kind": "party", "to_hunter_id": to.id, "party_name": route}))
        };
        let (there, back, rival, unrelated) =
            (named(&aria, &bram), bram.offer_party(&aria), named(&cleo, &dara), named(&aria, &dara));
        let party = json!({"name": route, "member_ids": [aria.id, bram.id]});
        let roster = format!("username,party\n{},{route}\n{},{route}\n", aria.username, bram.username);

        let reply = match route {
            "accept" => bram.accept(&there),
            "form" => guild.master.post("/parties", party),
            "edit" => guild.master.patch(&guild.party_of_new([50, 50]).0.path, party),
            _ => crate::spreadsheet::import(&guild.master, "hunters?progress=set", roster),
        };

        reply.expect_ok();
        assert_eq!((bram.list("/offers").len(), ids(&dara.list("/offers"))), (0, vec![unrelated.id]), "{route}");
        for offer in [back, rival] {
            let is_its_end = |event: &Value| event["data"]["offer_id"] == offer.id && event["actor"].is_null();
            eventually("its hunters are told", || guild.events("offer.closed").iter().any(is_its_end));
        }
    }
}

#[test]
fn a_member_leaves_and_a_party_left_too_small_is_disbanded() {
    let guild = guild();
    let ((party, [aria, bram, cleo]), quest) = (guild.party_of_new([70; 3]), guild.quest(Rank::A));
    aria.take(&quest, Party).expect_ok();
    aria.post_empty(&party.at("leave")).expect_problem(409, "party_on_quest");
    aria.submit(&quest).expect_ok();

    aria.post_empty(&party.at("leave")).expect_status(204);
    assert_eq!(members(&aria.read(&party.path)), [bram.id, cleo.id]);
    aria.post_empty(&party.at("leave")).expect_problem(403, "forbidden");

    bram.post_empty(&party.at("leave")).expect_status(204);
    cleo.get(&party.path).expect_problem(404, "not_found");
    assert_eq!([&aria, &bram, &cleo].map(|hunter| hunter.party_id()), [None; 3]);
    assert_eq!(guild.events("party.deleted")[0]["actor"]["id"], bram.id);
    assert_eq!(guild.events("party.updated")[0]["actor"]["id"], aria.id);
}

#[test]
fn an_offer_closes_when_its_sender_is_out_of_the_party_by_any_route() {
    let guild = guild();
    let receiver = guild.hunter(50);

    for route in ["leave", "edit", "disband", "import"] {
        let (party, [sender, bram, cleo]) = guild.party_of_new([50; 3]);
        let (offer, of_one_who_stays) = (sender.offer_party(&receiver), bram.offer_party(&receiver));
        let without_the_sender = format!("username,party\n{},\n", sender.username);

        let reply = match route {
            "leave" => sender.post_empty(&party.at("leave")),
            "edit" => guild.master.patch(&party.path, json!({"member_ids": [bram.id, cleo.id]})),
            "disband" => guild.master.delete(&party.path),
            _ => crate::spreadsheet::import(&guild.master, "hunters?progress=set", without_the_sender),
        };

        reply.expect_ok();
        assert_eq!(receiver.accept(&offer).status, 404, "{route}");
        assert_eq!(receiver.get(&of_one_who_stays.path).is_ok(), route != "disband", "{route}");
    }
}

#[test]
fn deleting_either_hunter_closes_their_offers() {
    let guild = guild();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    aria.offer_party(&bram);
    bram.offer_party(&aria);

    guild.master.delete(&aria.path).expect_status(204);

    assert!(bram.list("/offers").is_empty());
}

#[test]
fn a_rulebook_that_turns_it_off_allows_no_offer_acceptance_or_leaving() {
    let guild = guild();
    let ((party, [aria, _]), loner) = (guild.party_of_new([50, 50]), guild.hunter(50));
    let offer = aria.offer_party(&loner);

    guild.change_rules(json!({"party.formed_by_players": false})).expect_ok();

    let another = aria.post("/offers", json!({"kind": "party", "to_hunter_id": loner.id}));
    for reply in [another, aria.post_empty(&party.at("leave"))] {
        reply.expect_problem(409, "not_in_rulebook");
    }
    loner.accept(&offer).expect_problem(404, "not_found");
}

#[test]
fn turning_a_feature_off_closes_only_the_offers_that_need_it() {
    let guild = guild();
    guild.allow_gifts();
    let (aria, bram) = (guild.hunter_with(json!({"power": 50})), guild.hunter(50));
    guild.master.post(&aria.at("adjustments"), json!({"amount_coppers": 5, "reason": "A prize"})).expect_ok();
    let boots = guild.create(&aria.at("gear"), json!({"slot": "foot", "name": "Boots", "defense": 1}));
    let offers = [
        ("gear", aria.offer_trade(&bram, json!({"gear_ids": [boots.id]}), coppers(1))),
        ("party.formed_by_players", aria.offer_party(&bram)),
        ("gifts", aria.offer_trade(&bram, coppers(5), coppers(1))),
    ];

    for (index, (feature, offer)) in offers.iter().enumerate() {
        guild.change_rules(json!({*feature: false})).expect_ok();

        let still_open = Vec::from_iter(offers[index + 1..].iter().map(|(_, offer)| offer.id));
        assert_eq!(ids(&bram.list("/offers")), still_open, "{feature}");
        let is_its_end = |event: &Value| event["data"]["offer_id"] == offer.id && event["actor"].is_null();
        eventually("its hunters are told", || guild.events("offer.closed").iter().any(is_its_end));
    }
}
