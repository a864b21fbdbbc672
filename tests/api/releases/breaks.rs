//! The one list of what a release promised and a later one changed on purpose.

use std::fs;

use regex::Regex;

struct Break {
    /// Words of its upgrade step in `CHANGELOG.md`.
    upgrade_step: &'static str,
    /// Matches the differences that it explains, in the OpenAPI document or in a recorded answer.
    differences: &'static str,
}

const ALLOWED: &[Break] = &[
    Break {
        upgrade_step: "an import's body is `application/octet-stream`",
        differences: "^/api/v1/imports/[a-z]+ post body text/csv is gone$",
    },
    Break {
        upgrade_step: "that announces `quest.starting` now also announces",
        differences: r#"^/webhooks .* types was .*"import.completed"\], and is .*"import.completed","quest.cancelled","quest.rescheduled","quest.unseated"\]$"#,
    },
    Break {
        upgrade_step: "Send a text that is not blank",
        differences: "/(reject|adjustments|awards|spendings) post body .* (note|reason|memo) minLength narrowed$",
    },
    Break {
        upgrade_step: "accept `api_key`, or go by",
        differences: r#"^/auth/me as .* key: role was "guild_master", and is "api_key"$"#,
    },
    Break {
        upgrade_step: "An export puts an apostrophe before a name that shows nothing",
        differences: "^/exports/.* was \"\u{200b}\", and is \"'\u{200b}\"$",
    },
    Break {
        upgrade_step: "A member whom a roster leaves out keeps their place in the party",
        differences: "^/api/v1/imports/.* (members_left_out|\"member_left_out\") (is gone|may now be missing)$",
    },
    Break {
        upgrade_step: "An import no longer guesses a CSV file's encoding",
        differences: "^/api/v1/imports/.* \"encoding_guessed\" is gone$",
    },
    Break {
        upgrade_step: "A new username with a known hunter's `id` is refused",
        differences: "^/api/v1/imports/.* \"possible_rename\" is gone$",
    },
    Break {
        upgrade_step: "`GET /rules` has only `heroes` and `gear`",
        differences: "^(/api/v1)?/rules .* (coppers_per_silver|coppers_per_gold|hunter_ranks|quest_ranks|party) (is gone|may now be missing)$",
    },
    Break { upgrade_step: "`GET /hunters` has no `search`", differences: "^/api/v1/hunters .*query search is gone$" },
    Break {
        upgrade_step: "on `/quests`, send `q` in place of `search`",
        differences: "^/api/v1/quests get query search is gone$",
    },
    Break {
        upgrade_step: "Completed quests are listed by time of completion",
        differences: r"/quests\?state=completed.*: the order has changed$",
    },
];

#[track_caller]
pub fn assert_all_allowed(mut differences: Vec<String>) {
    for allowed in ALLOWED {
        let pattern = Regex::new(allowed.differences).unwrap();
        differences.retain(|difference| !pattern.is_match(difference));
    }
    assert!(differences.is_empty(), "{} differences, the first of them:\n{}", differences.len(), {
        differences.truncate(30);
        differences.join("\n")
    });
}

#[test]
fn every_allowed_break_has_its_upgrade_step_in_the_changelog() {
    let changelog = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/CHANGELOG.md")).unwrap();
    let changelog = changelog.split_whitespace().collect::<Vec<_>>().join(" ");
    for Break { upgrade_step, .. } in ALLOWED {
        assert!(changelog.contains(upgrade_step), "{upgrade_step}");
    }
}
