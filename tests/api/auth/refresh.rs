//! A refresh whose reply was lost.

use crate::support::*;

fn under(guild: &TestGuild, key: &str) -> Client {
    guild.anonymous().with_header("Idempotency-Key", key)
}

fn let_seconds_pass(guild: &TestGuild, seconds: u32) {
    let ageing = format!("UPDATE refresh_tokens SET used_at = used_at - interval '{seconds} seconds'");
    guild.database.connect().execute(&ageing);
}

#[test]
fn a_refresh_repeated_under_its_key_gets_working_tokens_and_spoils_none() {
    let guild = TestGuild::new();
    let client = under(&guild, "once");

    // Either reply may be the one that reached the client.
    for (seconds, kept) in [(0, 0), (0, 1), (30, 0), (30, 1)] {
        let aria = guild.hunter(50);
        let first = client.refresh(&aria.tokens).expect_ok();
        let_seconds_pass(&guild, seconds);

        let replies = [first, client.refresh(&aria.tokens).expect_ok()];

        for tokens in &replies {
            assert_eq!(id(&aria.signed_in(tokens).read("/hunters/me")), aria.id);
        }
        let next = under(&guild, "next").refresh(&replies[kept]).expect_ok();
        aria.signed_in(&next).get("/guild").expect_ok();
    }
}

#[test]
fn any_other_late_repeat_ends_the_sign_in() {
    let guild = TestGuild::new();
    let (keyed, unkeyed) = (under(&guild, "once"), guild.anonymous());

    for (first, seconds, again) in
        [(&keyed, 61, &keyed), (&keyed, 11, &under(&guild, "other")), (&keyed, 11, &unkeyed), (&unkeyed, 11, &keyed)]
    {
        let aria = guild.hunter(50);
        let renewed = first.refresh(&aria.tokens).expect_ok();
        let_seconds_pass(&guild, seconds);

        again.refresh(&aria.tokens).expect_status(401);

        aria.signed_in(&renewed).get("/guild").expect_problem(401, "unauthorized");
        unkeyed.refresh(&renewed).expect_status(401);
    }
}

#[test]
fn repeating_neither_stretches_the_minute_nor_revives_a_sign_in() {
    let guild = TestGuild::new();
    let (client, aria, bram) = (under(&guild, "once"), guild.hunter(50), guild.hunter(50));

    for _ in 0..2 {
        client.refresh(&aria.tokens).expect_ok();
        let_seconds_pass(&guild, 31);
    }
    client.refresh(&aria.tokens).expect_status(401);

    bram.signed_in(&client.refresh(&bram.tokens).expect_ok()).post_empty("/auth/logout").expect_ok();
    client.refresh(&bram.tokens).expect_status(401);
}
