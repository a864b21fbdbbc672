//! Progress reports.

use super::send_together;
use crate::support::race::{TwoServers, count_events};
use crate::support::*;

#[test]
fn every_report_counts_and_one_finishes_the_tasks() {
    let guild = TwoServers::new();
    let (_, members) = guild.party_of_new([45, 45]);
    let (shared, own) = (guild.quest_with(Rank::B, tasks(&[("wolf", 30)])), guild.simple_quest(tasks(&[("wolf", 99)])));
    members[0].take(&shared, Party).expect_ok();
    members[0].take(&own, Solo).expect_ok();
    let report = |_: usize, server: &Server| guild.master.via(server).report(&members.each_ref(), "wolf", 1);

    let replies = [send_together(&guild, 28, report), guild.race_each(0..4, report)].concat();

    let mut counts =
        Vec::from_iter(replies.iter().map(|reply| int(&reply.expect_ok()["items"][1]["tasks"][0]["done"])));
    counts.sort_unstable();
    assert_eq!(counts, Vec::from_iter(1..=32));
    assert_eq!(guild.master.read(&shared.path)["tasks"][0]["done"], 30);
    assert_eq!(count_events(&guild.master, "quest.tasks_finished"), 1);
}
