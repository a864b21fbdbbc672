//! Prerequisites.

use crate::support::race::{Arena, MEETINGS, sole_winner};
use crate::support::*;

#[test]
fn a_quest_that_is_completed_as_it_becomes_required_unlocks_the_next() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let (aria, first, second) = (arena.hunter(50), arena.quest(Rank::C), arena.quest(Rank::C));
        aria.take(&first, Solo).expect_ok();

        let (submitted, linked) = arena.duel(meeting, &|server| aria.via(server).submit(&first), &|server| {
            arena.master.via(server).patch(&second.path, json!({"requires": [first.id]}))
        });

        assert!(submitted.is_ok() && linked.is_ok(), "{submitted:?} {linked:?}");
        aria.take(&second, Solo).expect_ok();
    }
}

#[test]
fn two_edits_make_no_circle_and_nothing_that_a_quest_needs_is_deleted_under_it() {
    let arena = Arena::new();
    let patch = |quest: &Resource, terms: Value, server: &Server| arena.master.via(server).patch(&quest.path, terms);
    for meeting in MEETINGS {
        let ([one, other, third, needed], rope) = ([Rank::C; 4].map(|rank| arena.quest(rank)), arena.item());

        let circle = arena.duel(meeting, &|server| patch(&one, json!({"requires": [other.id]}), server), &|server| {
            patch(&other, json!({"requires": [one.id]}), server)
        });
        sole_winner(&<[Reply; 2]>::from(circle), 422, "validation_failed");

        let needs = [
            (json!({"requires": [needed.id]}), &needed, "quest_required"),
            (json!({"loot": loot(&rope, 1)}), &rope, "item_in_use"),
        ];
        for (terms, needed, code) in needs {
            let (edited, deleted) = arena.duel(meeting, &|server| patch(&third, terms.clone(), server), &|server| {
                arena.master.via(server).delete(&needed.path)
            });
            let codes = (edited.code(), deleted.code());
            assert!(codes == ("", code) || codes == ("validation_failed", ""), "{codes:?}");
        }
    }
}
