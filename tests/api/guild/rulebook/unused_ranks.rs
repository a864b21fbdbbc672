//! A guild that has changed its rulebook many times.

use crate::support::*;

#[test]
fn a_list_looks_only_under_the_ranks_that_are_in_use_and_finds_every_quest() {
    let server = TestGuild::new();
    let guild = server.preset_guild("community");
    let done = guild.custom_quest("bronze", json!({"needs_review": false}));
    guild.hunter(1).complete(&done, Solo);
    let ranks = items(&guild.master.read(RULEBOOK)["ranks"]).len();

    for edition in 0..4 {
        let key = format!("tin{edition}");
        guild.change_rules(json!({"ranks.0.key": key, "party.min_member_rank": key})).expect_ok();
    }

    // Each rank key adds index scans to a list.
    let keys = "SELECT unnest(rank_keys) FROM guilds WHERE id = (SELECT max(id) FROM guilds)";
    let keys = server.database.connect().texts(keys);
    assert_eq!(keys.len(), ranks + 1, "{keys:?}");
    assert_eq!(ids(&guild.master.list("/quests?state=completed")), [done.id]);
}
