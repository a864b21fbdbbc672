//! Party membership.

use crate::support::race::{Arena, MEETINGS, sole_winner};
use crate::support::*;

fn form(arena: &Arena, server: &Server, members: [&Hunter; 2]) -> Reply {
    let name = format!("{} and {}", members[0].name, members[1].name);
    arena.master.via(server).post("/parties", json!({"name": name, "member_ids": members.map(|member| member.id)}))
}

#[test]
fn a_hunter_put_in_several_parties_at_once_joins_one() {
    let arena = Arena::new();
    let [aria, partners @ ..] = [50; 4].map(|power| arena.hunter(power));

    let replies = arena.race_each(&partners, |partner, server| form(&arena, server, [partner, &aria]));

    let party = sole_winner(&replies, 409, "hunter_in_party");
    assert_eq!(aria.read("/hunters/me")["party"]["id"], party["id"]);
    assert_eq!(arena.master.list("/parties"), [party]);
}

#[test]
fn two_edits_of_one_roster_leave_one_of_them_whole() {
    let arena = Arena::new();
    let (party, _) = arena.band([50, 50]);
    let rosters = [(); 2].map(|()| [50; 3].map(|power| arena.hunter(power).id));

    let edit = |roster, server: &Server| arena.master.via(server).patch(&party.path, json!({"member_ids": roster}));
    for reply in arena.race_each(rosters, edit) {
        reply.expect_ok();
    }

    let members = ids(items(&arena.master.read(&party.path)["members"]));
    assert!(rosters.iter().any(|roster| members == roster), "a blend of both rosters: {members:?}");
}

#[test]
fn a_party_does_not_take_a_quest_while_its_roster_changes() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let ((party, [aria, bram]), quest) = (arena.band([50, 50]), arena.quest(Rank::B));
        let three = json!({"member_ids": [aria.id, bram.id, arena.hunter(50).id]});

        let (take, edit) = arena.duel(meeting, &|server| aria.via(server).take(&quest, Party), &|server| {
            arena.master.via(server).patch(&party.path, three.clone())
        });

        let (refusal, size, held) = if take.is_ok() { ("party_on_quest", 2, 1) } else { ("too_many_hunters", 3, 0) };
        sole_winner(&[take, edit], 409, refusal);
        assert_eq!(items(&arena.master.read(&party.path)["members"]).len(), size);
        assert_eq!(arena.master.list(&party.at("quests")).len(), held);
    }
}

#[test]
fn a_party_does_not_take_a_quest_while_it_is_deleted() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let ((party, [aria, _]), quest) = (arena.band([50, 50]), arena.quest(Rank::B));

        let (take, delete) = arena.duel(meeting, &|server| aria.via(server).take(&quest, Party), &|server| {
            arena.master.via(server).delete(&party.path)
        });

        let (refusal, state) = if take.is_ok() { ("party_on_quest", "taken") } else { ("not_in_party", "available") };
        sole_winner(&[take, delete], 409, refusal);
        assert_eq!(arena.master.read(&quest.path)["state"], state);
    }
}

#[test]
fn a_hunter_does_not_take_a_quest_while_being_deleted() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let (aria, quest) = (arena.hunter(50), arena.quest(Rank::C));

        let (take, delete) = arena.duel(meeting, &|server| aria.via(server).take(&quest, Solo), &|server| {
            arena.master.via(server).delete(&aria.path)
        });

        let outcome = (arena.master.read(&quest.path)["state"].clone(), arena.master.get(&aria.path).status);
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
    let arena = Arena::new();
    for meeting in MEETINGS {
        let (aria, bram) = (arena.hunter(50), arena.hunter(50));

        let (join, demote) = arena.duel(meeting, &|server| form(&arena, server, [&aria, &bram]), &|server| {
            arena.master.via(server).patch(&aria.path, json!({"power": 40}))
        });

        let (joined, profile) = (join.is_ok(), aria.read("/hunters/me"));
        sole_winner(&[join, demote], 409, if joined { "hunter_in_party" } else { "hunter_rank_too_low" });
        assert_eq!((profile["party"].is_object(), profile["power"] == 50), (joined, joined));
    }
}

#[test]
fn a_hunter_does_not_join_a_party_while_being_deleted() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let (aria, bram) = (arena.hunter(50), arena.hunter(50));

        let (join, delete) = arena.duel(meeting, &|server| form(&arena, server, [&aria, &bram]), &|server| {
            arena.master.via(server).delete(&aria.path)
        });

        let joined = join.is_ok();
        let (status, code) = if joined { (409, "hunter_in_party") } else { (422, "validation_failed") };
        sole_winner(&[join, delete], status, code);
        assert_eq!(bram.read("/hunters/me")["party"].is_object(), joined);
    }
}
