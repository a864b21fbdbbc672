//! The deletion of expired rows.

use crate::support::*;

const TABLES: [&str; 5] = ["sign_ins", "refresh_tokens", "idempotency_records", "login_failures", "revocations"];

/// Leaves a row in each table, and returns the hunter whose sign-in is among them.
fn leave_traces(guild: &TestGuild, key: &str) -> Hunter {
    guild.master.with_header("Idempotency-Key", key).post("/guild/adjustments", adjustment(1)).expect_ok();
    guild.anonymous().login(key, "a-wrong-password").expect_problem(401, "invalid_credentials");
    guild.hunter(50).post_empty("/auth/logout").expect_ok();
    guild.hunter(50)
}

#[test]
fn expired_tokens_idempotency_records_and_throttle_entries_are_swept_and_live_ones_kept() {
    let guild = TestGuild::new();
    let mut connection = guild.database.connect();
    let old = leave_traces(&guild, "old");
    connection.execute(&format!(
        "UPDATE sign_ins SET expires_at = now() - interval '1 second' WHERE user_id = {};
         UPDATE refresh_tokens SET expires_at = now() - interval '1 second';
         UPDATE idempotency_records SET created_at = now() - interval '25 hours';
         UPDATE login_failures SET failed_at = now() - interval '1 hour';
         UPDATE revocations SET revoked_at = now() - interval '1 hour'",
        old.id
    ));
    let new = leave_traces(&guild, "new");
    connection.execute("UPDATE login_failures SET failed_at = now() + interval '1 hour' WHERE failed_at > now() - interval '30 minutes'");

    // A server sweeps when it starts, which spares this test the wait for the next round.
    guild.server.restart();

    // The Guild Master's sign-in stays too, and sweeping the old one is itself a revocation.
    eventually("only the live rows are left", || {
        TABLES.map(|table| connection.number(&format!("SELECT count(*) FROM {table}"))) == [2, 1, 1, 1, 2]
    });
    guild.anonymous().refresh(&new.tokens).expect_ok();
    for key in ["old", "new"] {
        guild.master.with_header("Idempotency-Key", key).post("/guild/adjustments", adjustment(1)).expect_ok();
    }
    assert_eq!(guild.treasury(), 3, "the old key is forgotten, and the new one is not");
}
