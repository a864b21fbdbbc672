//! Progress reports.

use super::crowd;
use crate::support::race::{Arena, count_events};
use crate::support::*;

#[test]
fn every_report_counts_and_one_finishes_the_tasks() {
    let arena = Arena::new();
    let (_, members) = arena.band([45, 45]);
    let (shared, own) = (arena.quest_with(Rank::B, tasks(&[("wolf", 30)])), arena.errand(tasks(&[("wolf", 99)])));
    members[0].take(&shared, Party).expect_ok();
    members[0].take(&own, Solo).expect_ok();
    let report = |_: usize, server: &Server| arena.master.via(server).report(&members.each_ref(), "wolf", 1);

    let replies = [crowd(&arena, 28, report), arena.race_each(0..4, report)].concat();

    let mut counts =
        Vec::from_iter(replies.iter().map(|reply| int(&reply.expect_ok()["items"][1]["tasks"][0]["done"])));
    counts.sort_unstable();
    assert_eq!(counts, Vec::from_iter(1..=32));
    assert_eq!(arena.master.read(&shared.path)["tasks"][0]["done"], 30);
    assert_eq!(count_events(&arena.master, "quest.tasks_finished"), 1);
}
