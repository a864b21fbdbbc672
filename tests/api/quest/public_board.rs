//! The board for visitors.

use crate::support::*;

const BOARD: &str = "/guilds/guildhall/board";

fn publish(guild: &Guild, on: bool) {
    assert_eq!(guild.master.patch("/guild", json!({"public_board": on})).expect_ok()["public_board"], on);
}

#[test]
fn a_board_that_is_not_public_is_like_an_unknown_guilds() {
    let guild = TestGuild::new();
    let refusal = |slug: &str| {
        let problem = guild.anonymous().get(&format!("/guilds/{slug}/board")).expect_problem(404, "not_found");
        text(&problem["detail"]).replace(slug, "")
    };
    publish(&guild.other_guild(), true);
    assert_eq!(guild.master.read("/guild")["public_board"], false);
    assert_eq!(refusal("guildhall"), refusal("nowhere"));

    publish(&guild, true);
    guild.master.patch("/guild", json!({"name": "Renamed"})).expect_ok();
    guild.anonymous().get(BOARD).expect_ok();

    publish(&guild, false);
    assert_eq!(refusal("guildhall"), refusal("nowhere"));
}

#[test]
fn a_public_board_has_the_available_quests_and_nothing_private() {
    let guild = TestGuild::new();
    let aria = guild.hunter_with(json!({"name": "Secret Aria"}));
    let private = json!({"external_id": "Secret id", "metadata": {"twist": "Secret twist"}});
    let [open, returned, done, held] =
        [guild.quest_with(Rank::A, private), guild.quest(Rank::C), guild.quest(Rank::C), guild.quest(Rank::C)];
    aria.take(&returned, Solo).expect_ok();
    aria.abandon(&returned).expect_ok();
    aria.complete(&done, Solo);
    aria.take(&held, Solo).expect_ok();
    guild.other_guild().quest(Rank::C);
    publish(&guild, true);

    let page = guild.anonymous().read(BOARD);

    assert_eq!(ids(&guild.anonymous().walk(BOARD, 1)), [open.id, returned.id]);
    assert_fields(&page, "items next_cursor guild rulebook");
    assert_eq!(page["guild"], json!({"slug": "guildhall", "name": guild.master.read("/guild")["name"]}));
    assert_eq!(page["rulebook"], guild.master.read(RULEBOOK));
    assert_fields(
        &page["items"][0],
        "id title description description_blocks objective rank rank_name min_power min_power_each max_hunters reward_coppers reward_text \
         renown state needs_review time_limit_seconds created_at loot max_power_each repeat requires seats signed_up \
         starts_at tasks seats_taken duration_seconds seating seating_at awaits_seating opens_at closes_at automatic counts_toward streak_bonus",
    );
    assert_has(&open.json, page["items"][0].clone());
    assert!(!page.to_string().contains("Secret"), "{page}");
    guild.anonymous().get(&format!("{BOARD}?state=any")).expect_invalid(&["state"]);
}
