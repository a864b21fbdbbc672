//! Prerequisites.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

#[test]
fn a_quest_that_is_completed_as_it_becomes_required_unlocks_the_next() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, first, second) = (guild.hunter(50), guild.quest(Rank::C), guild.quest(Rank::C));
        aria.take(&first, Solo).expect_ok();

        let (submitted, linked) = guild.race_pair(interleaving, &|server| aria.via(server).submit(&first), &|server| {
            guild.master.via(server).patch(&second.path, json!({"requires": [first.id]}))
        });

        assert!(submitted.is_ok() && linked.is_ok(), "{submitted:?} {linked:?}");
        aria.take(&second, Solo).expect_ok();
    }
}

#[test]
fn two_edits_make_no_cycle() {
    let guild = TwoServers::new();
    let patch = |quest: &Resource, terms: Value, server: &Server| guild.master.via(server).patch(&quest.path, terms);
    for interleaving in INTERLEAVINGS {
        let [one, other] = [Rank::C; 2].map(|rank| guild.quest(rank));

        let replies =
            guild.race_pair(interleaving, &|server| patch(&one, json!({"requires": [other.id]}), server), &|server| {
                patch(&other, json!({"requires": [one.id]}), server)
            });
        sole_winner(&<[Reply; 2]>::from(replies), 422, "validation_failed");
    }
}

#[test]
fn a_prerequisite_or_an_item_is_not_deleted_while_an_edit_adds_it_to_a_quest() {
    let guild = TwoServers::new();
    let patch = |quest: &Resource, terms: Value, server: &Server| guild.master.via(server).patch(&quest.path, terms);
    for interleaving in INTERLEAVINGS {
        let ([quest, needed], rope) = ([Rank::C; 2].map(|rank| guild.quest(rank)), guild.item());

        let needs = [
            (json!({"requires": [needed.id]}), &needed, "quest_required"),
            (json!({"loot": loot(&rope, 1)}), &rope, "item_in_use"),
        ];
        for (terms, needed, code) in needs {
            let (edited, deleted) =
                guild.race_pair(interleaving, &|server| patch(&quest, terms.clone(), server), &|server| {
                    guild.master.via(server).delete(&needed.path)
                });
            let codes = (edited.code(), deleted.code());
            assert!(codes == ("", code) || codes == ("validation_failed", ""), "{codes:?}");
        }
    }
}

#[test]
fn a_session_is_not_cancelled_while_an_edit_makes_it_a_prerequisite() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (quest, session) = (guild.quest(Rank::C), guild.session(2, &[]));

        let (edited, cancelled) = guild.race_pair(
            interleaving,
            &|server| guild.master.via(server).patch(&quest.path, json!({"requires": [session.id]})),
            &|server| guild.master.via(server).cancel(&session),
        );

        let codes = (edited.code(), cancelled.code());
        assert!(codes == ("", "quest_required") || codes == ("validation_failed", ""), "{codes:?}");
    }
}
