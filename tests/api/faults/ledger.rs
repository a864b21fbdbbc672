//! Money that cannot move, and books that someone has tampered with in SQL.

use crate::support::*;

const CEILING: i64 = (1 << 53) - 1;

/// Everything that a payout would change.
fn everything(guild: &Guild, members: &[Hunter]) -> Vec<Vec<Value>> {
    let lists = ["/hunters", "/quests?state=any", "/ledger", "/events", "/leaderboard"].map(|it| guild.master.list(it));
    let heroes = members.iter().map(|member| member.read("/hunters/me/hero")).collect();
    [lists.to_vec(), vec![heroes, vec![guild.master.read("/guild")]]].concat()
}

#[test]
fn a_reward_that_one_purse_cannot_hold_changes_nothing_for_anyone() {
    let guild = TestGuild::new();
    let ((_, members), quest) = (guild.party_of_new([70, 70, 70]), guild.quest(Rank::A));
    for member in &members {
        member.post("/hunters/me/hero", json!({"class": "archer"})).expect_ok();
    }
    members[0].take(&quest, Party).expect_ok();
    // Filling a purse through the API would take nine thousand adjustments.
    let fill = |hunter: &Hunter, balance: i64| {
        guild
            .database
            .connect()
            .execute(&format!("UPDATE purses SET balance = {balance} WHERE hunter_id = {}", hunter.id));
    };
    let submitter = members[0].with_header("Idempotency-Key", "the-same-key");

    for full in &members {
        fill(full, CEILING - 6665);
        let before = everything(&guild, &members);

        members[0].submit(&quest).expect_problem(409, "balance_limit");
        submitter.submit(&quest).expect_problem(409, "balance_limit");

        assert_eq!(everything(&guild, &members), before);
        fill(full, 0);
    }

    fill(&members[1], CEILING - 6666);
    submitter.submit(&quest).expect_ok();
    assert_eq!(members.each_ref().map(|member| member.purse()), [6666, CEILING, 6666]);
}

#[test]
fn a_full_treasury_refuses_remainders_purchases_and_forfeits_whole() {
    let guild = TestGuild::new();
    let ((_, members), quest) = (guild.party_of_new([70, 70, 70]), guild.quest(Rank::A));
    let loner = guild.hunter(50);
    let hat = json!({"kind": "gear", "slot": "head", "name": "Hat", "defense": 1});
    let item = guild.create("/shop/items", json!({"ware": hat, "price_coppers": 5, "stock": 1}));
    guild.adjust(&loner, 5).expect_ok();
    members[0].take(&quest, Party).expect_ok();
    guild
        .database
        .connect()
        .execute(&format!("UPDATE treasury_stripes SET balance = {CEILING} / 16 + (stripe < 15)::int"));
    assert_eq!(guild.treasury(), CEILING);
    let before = everything(&guild, &[]);

    members[0].submit(&quest).expect_problem(409, "balance_limit");
    loner.post_empty(&item.at("buy")).expect_problem(409, "balance_limit");
    guild.master.delete(&loner.path).expect_problem(409, "balance_limit");

    assert_eq!(everything(&guild, &[]), before);
    assert_eq!((guild.master.read(&item.path), loner.list("/hunters/me/gear")), (item.json, vec![]));
}

/// A guild with one quest paid: 6,666 coppers to each of three hunters, and 2 to the treasury.
fn paid_guild() -> TestGuild {
    let guild = TestGuild::new();
    let (_, [aria, ..]) = guild.party_of_new([70, 70, 70]);
    aria.complete(&guild.quest(Rank::A), Party);
    guild.assert_balanced();
    guild
}

#[track_caller]
fn assert_audit_finds(code: &str, tampering: &str) {
    let guild = paid_guild();
    let rivals = guild.other_guild();
    // As a superuser can, past the ledger's own refusal.
    let sql = tampering.replace("ARIA", "(SELECT min(hunter_id) FROM purses)");
    guild.database.connect().execute(&format!("SET session_replication_role = replica; {sql}"));

    let audit = guild.master.read("/ledger/audit");

    assert_eq!(audit["balanced"], false);
    assert!(column(items(&audit["problems"]), "code").contains(&json!(code)), "expected {code}: {audit}");
    rivals.assert_balanced();
}

#[test]
fn the_audit_catches_a_changed_balance() {
    assert_audit_finds("balance_mismatch", "UPDATE purses SET balance = balance + 1 WHERE hunter_id = ARIA");
    assert_audit_finds("treasury_mismatch", "UPDATE treasury_stripes SET balance = 0 WHERE balance > 0");
}

#[test]
fn the_audit_catches_a_changed_payout_though_the_balance_was_changed_to_match() {
    assert_audit_finds(
        "payout_mismatch",
        "UPDATE ledger SET amount = 7000, hunter_balance = 7000 WHERE hunter_id = ARIA;
         UPDATE purses SET balance = 7000, earned = 7000 WHERE hunter_id = ARIA",
    );
    assert_audit_finds(
        "payout_mismatch",
        "DELETE FROM ledger WHERE hunter_id = ARIA;
         UPDATE purses SET balance = 0, earned = 0, quests_completed = 0 WHERE hunter_id = ARIA",
    );
}

#[test]
fn the_audit_catches_a_share_moved_from_one_member_to_another() {
    assert_audit_finds(
        "unequal_shares",
        "UPDATE purses SET balance = balance + CASE hunter_id WHEN ARIA THEN 2 ELSE -1 END;
         UPDATE purses SET earned = balance;
         UPDATE ledger l SET amount = balance, hunter_balance = balance FROM purses p WHERE p.hunter_id = l.hunter_id",
    );
}

#[test]
fn the_audit_catches_a_paid_quest_put_back_on_the_board() {
    assert_audit_finds("payout_mismatch", "UPDATE quests SET state = 'available'");
}

#[test]
fn the_database_refuses_to_edit_the_ledger_or_to_pay_a_hunter_twice_for_a_quest() {
    let guild = paid_guild();
    let (before, mut session) = (guild.master.list("/ledger"), guild.database.connect());
    let columns = "guild_id, amount, quest_id, hunter_id, kind, source, target";

    for (sql, refusal) in [
        ("UPDATE ledger SET amount = amount + 1", "append-only"),
        ("UPDATE ledger SET memo = 'Nothing to see'", "append-only"),
        ("DELETE FROM ledger", "append-only"),
        ("TRUNCATE ledger", "append-only"),
        (&format!("INSERT INTO ledger ({columns}) SELECT {columns} FROM ledger"), "paid_once"),
        ("UPDATE purses SET balance = -1", "purse_in_range"),
    ] {
        let error = session.try_execute(sql).expect_err(sql).to_string();
        assert!(error.contains(refusal), "{sql}: {error}");
    }

    assert_eq!(guild.master.list("/ledger"), before);
}
