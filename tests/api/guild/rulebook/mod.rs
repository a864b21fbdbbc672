//! A guild's own rules. Changing them takes over a second, so most tests create a guild with a preset instead.

mod changes;
mod party_quests;
mod play;
mod presets;
mod quest_overrides;
mod renown;
mod unused_ranks;
mod validation;
mod wording;

use crate::support::*;

pub fn preset(client: &Client, key: &str) -> Value {
    items(&client.read("/rulebooks")).iter().find(|preset| preset["key"] == key).expect(key)["rulebook"].clone()
}

fn dry_run(guild: &Guild, rulebook: Value) -> Reply {
    guild.master.put("/guild/rulebook?dry_run=true", rulebook)
}

/// A custom quest that pays on submission.
fn unreviewed_quest(guild: &Guild, rank: &str, fields: Value) -> Resource {
    guild.custom_quest(rank, merged(json!({"needs_review": false}), fields))
}

/// Tries each of these quests in each mode, and leaves the board as it was.
#[track_caller]
fn assert_recommended_exactly_if_takeable(hunter: &Hunter, quests: &[Resource]) {
    for mode in [Solo, Party] {
        let recommendations = hunter.get(&format!("/recommendations/{}?limit=200", mode.name())).expect_ok();
        let recommended = if recommendations.is_null() { Vec::new() } else { ids(items(&recommendations)) };
        for quest in quests {
            let eligible = hunter.read(&quest.at("eligibility"))[mode.name()]["eligible"] == true;
            let take = hunter.take(quest, mode);
            assert_eq!([recommended.contains(&quest.id), eligible], [take.is_ok(); 2], "{take:?}");
            if take.is_ok() {
                hunter.abandon(quest).expect_ok();
            }
        }
    }
}
