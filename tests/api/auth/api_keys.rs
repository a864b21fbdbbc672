//! API keys.

use crate::support::*;

#[test]
fn a_key_is_shown_once_and_works_until_it_is_deleted() {
    let guild = Guild::new();
    let reply = guild.master.post("/api-keys", json!({"name": "Herald"}));
    let (key, path) = (reply.expect_status(201), reply.header("Location").unwrap());
    let bot = Guild { master: guild.master.with_token(text(&key["key"])) };
    let (minted, by_the_master) = (bot.hunter(50), guild.hunter(50));

    let listed = guild.master.read(path);
    assert_has(&listed, json!({"id": key["id"], "name": "Herald", "created_at": key["created_at"]}));
    assert!(!listed.to_string().contains(text(&key["key"])));
    assert_eq!(guild.master.list("/api-keys"), [listed]);
    let renewed = minted.refresh(&minted.tokens).expect_ok();

    guild.master.delete(path).expect_status(204);

    for client in [&bot.master, &minted, &minted.signed_in(&renewed)] {
        client.get("/guild").expect_problem(401, "unauthorized");
    }
    minted.refresh(&renewed).expect_status(401);
    by_the_master.get("/guild").expect_ok();
}
