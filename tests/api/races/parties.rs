//! Party membership.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

fn form(guild: &TwoServers, server: &Server, members: [&Hunter; 2]) -> Reply {
    let name = format!("{} and {}", members[0].name, members[1].name);
    guild.master.via(server).post("/parties", json!({"name": name, "member_ids": members.map(|member| member.id)}))
}

#[test]
fn a_hunter_put_in_several_parties_at_once_joins_one() {
    let guild = TwoServers::new();
    let [aria, partners @ ..] = [50; 4].map(|power| guild.hunter(power));

    let replies = guild.race_each(&partners, |partner, server| form(&guild, server, [partner, &aria]));

    let party = sole_winner(&replies, 409, "hunter_in_party");
    assert_eq!(aria.read("/hunters/me")["party"]["id"], party["id"]);
    assert_eq!(guild.master.list("/parties"), [party]);
}

#[test]
fn two_edits_of_one_roster_leave_one_of_them_whole() {
    let guild = TwoServers::new();
    let (party, _) = guild.party_of_new([50, 50]);
    let rosters = [(); 2].map(|()| [50; 3].map(|power| guild.hunter(power).id));

    let edit = |roster, server: &Server| guild.master.via(server).patch(&party.path, json!({"member_ids": roster}));
    for reply in guild.race_each(rosters, edit) {
        reply.expect_ok();
    }

    let members = ids(items(&guild.master.read(&party.path)["members"]));
    assert!(rosters.iter().any(|roster| members == roster), "a blend of both rosters: {members:?}");
}

#[test]
fn a_party_does_not_take_a_quest_while_its_roster_changes() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let ((party, [aria, bram]), quest) = (guild.party_of_new([50, 50]), guild.quest(Rank::B));
        let three = json!({"member_ids": [aria.id, bram.id, guild.hunter(50).id]});

        let (take, edit) = guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Party), &|server| {
            guild.master.via(server).patch(&party.path, three.clone())
        });

        let (refusal, size, held) = if take.is_ok() { ("party_on_quest", 2, 1) } else { ("too_many_hunters", 3, 0) };
        sole_winner(&[take, edit], 409, refusal);
        assert_eq!(items(&guild.master.read(&party.path)["members"]).len(), size);
        assert_eq!(guild.master.list(&party.at("quests")).len(), held);
    }
}

#[test]
fn a_party_does_not_take_a_quest_while_it_is_deleted() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let ((party, [aria, _]), quest) = (guild.party_of_new([50, 50]), guild.quest(Rank::B));

        let (take, delete) = guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Party), &|server| {
            guild.master.via(server).delete(&party.path)
        });

        let (refusal, state) = if take.is_ok() { ("party_on_quest", "taken") } else { ("not_in_party", "available") };
        sole_winner(&[take, delete], 409, refusal);
        assert_eq!(guild.master.read(&quest.path)["state"], state);
    }
}

#[test]
fn a_hunter_does_not_take_a_quest_while_being_deleted() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));

        let (take, delete) = guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Solo), &|server| {
            guild.master.via(server).delete(&aria.path)
        });

        let outcome = (guild.master.read(&quest.path)["state"].clone(), guild.master.get(&aria.path).status);
        if take.is_ok() {
            delete.expect_problem(409, "hunter_on_quest");
            assert_eq!(outcome, (json!("taken"), 200));
        } else {
            assert!(matches!(take.status, 401 | 404), "{take:?}");
            assert_eq!(outcome, (json!("available"), 404));
        }
    }
}

#[test]
fn a_hunter_does_not_join_a_party_while_being_demoted() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, bram) = (guild.hunter(50), guild.hunter(50));

        let (join, demote) = guild.race_pair(interleaving, &|server| form(&guild, server, [&aria, &bram]), &|server| {
            guild.master.via(server).patch(&aria.path, json!({"power": 40}))
        });

        let (joined, profile) = (join.is_ok(), aria.read("/hunters/me"));
        sole_winner(&[join, demote], 409, if joined { "hunter_in_party" } else { "hunter_rank_too_low" });
        assert_eq!((profile["party"].is_object(), profile["power"] == 50), (joined, joined));
    }
}

#[test]
fn a_hunter_does_not_join_a_party_while_being_deleted() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, bram) = (guild.hunter(50), guild.hunter(50));

        let (join, delete) = guild.race_pair(interleaving, &|server| form(&guild, server, [&aria, &bram]), &|server| {
            guild.master.via(server).delete(&aria.path)
        });

        let joined = join.is_ok();
        let (status, code) = if joined { (409, "hunter_in_party") } else { (422, "validation_failed") };
        sole_winner(&[join, delete], status, code);
        assert_eq!(bram.read("/hunters/me")["party"].is_object(), joined);
    }
}
