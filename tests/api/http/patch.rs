//! PATCH, and the ETags that keep two editors from overwriting each other.

use crate::support::*;

#[test]
fn a_patch_keeps_what_is_left_out_and_null_clears_what_may_be_null() {
    let guild = Guild::new();
    let aria = guild.hunter_with(json!({"gender": "woman", "age": 27, "external_id": "42"}));
    let quest =
        guild.quest_with(Rank::C, json!({"description": "Far", "time_limit_seconds": 60, "needs_review": true}));

    for (path, changes, required) in [
        (&aria.path, json!({"name": "Aria", "age": null}), "power"),
        (&quest.path, json!({"title": "Herbs", "time_limit_seconds": null}), "objective"),
    ] {
        let before = guild.master.read(path);
        assert_eq!(guild.master.patch(path, json!({})).expect_ok(), before);
        guild.master.patch(path, json!({required: null})).expect_invalid(&[required]);

        let after = guild.master.patch(path, changes.clone()).expect_ok();

        assert_eq!(after, merged(before, changes));
        assert_eq!(guild.master.read(path), after);
    }
}

#[test]
fn a_stale_etag_stops_an_edit_or_a_deletion() {
    let guild = Guild::new();

    for path in [guild.hunter(50).path, guild.party_of_new([50, 50]).0.path, guild.quest(Rank::C).path] {
        let edit =
            |tag: &str, n: i64| guild.master.with_header("If-Match", tag).patch(&path, json!({"metadata": {"n": n}}));
        let delete = |tag: &str| guild.master.with_header("If-Match", tag).delete(&path);
        let first = guild.master.etag(&path);
        assert!(first.starts_with('"') && first == guild.master.etag(&path), "{first} is not strong and steady");

        edit(&first, 1).expect_ok();
        edit(&format!("W/{first}"), 0).expect_problem(412, "precondition_failed");
        edit(&first, 2).expect_problem(412, "precondition_failed");
        delete(&first).expect_problem(412, "precondition_failed");
        assert_eq!(guild.master.read(&path)["metadata"]["n"], 1);

        edit("*", 3).expect_ok();
        delete(&format!("{first}, {}", guild.master.etag(&path))).expect_status(204);
    }
}

#[test]
fn an_etag_changes_with_anything_that_its_resource_shows() {
    let guild = Guild::new();
    let (party, [aria, bram]) = guild.party_of_new([50, 50]);
    let quest = guild.quest(Rank::B);
    let changes = |path: &str, action: &dyn Fn() -> Reply| {
        let before = guild.master.etag(path);
        action().expect_ok();
        assert_ne!(guild.master.etag(path), before, "{path}");
    };

    changes(&party.path, &|| guild.master.patch(&bram.path, json!({"power": 60})));
    changes(&quest.path, &|| aria.take(&quest, Party));
    changes(&aria.path, &|| guild.master.patch(&party.path, json!({"name": "Foxes"})));
    changes(&bram.path, &|| aria.submit(&quest));
}

#[test]
fn of_concurrent_edits_with_the_same_etag_one_wins() {
    let guild = Guild::new();

    for path in [guild.hunter(50).path, guild.party_of_new([50, 50]).0.path, guild.quest(Rank::C).path] {
        let editor = guild.master.with_header("If-Match", guild.master.etag(&path));

        let mut statuses = at_once(0..6, |n| editor.patch(&path, json!({"metadata": {"n": n}})).status);

        statuses.sort_unstable();
        assert_eq!(statuses, [200, 412, 412, 412, 412, 412], "{path}");
    }
}
