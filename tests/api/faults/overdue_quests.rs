//! Overdue quests that the expiry job has not reached yet.

use crate::quest::deadlines::{at_noon, take_and_count, wolves};
use crate::support::race::WriteBarrier;
use crate::support::*;

const FALL_DUE: &str =
    "UPDATE quests SET due_at = now() - interval '1 second' WHERE state = 'taken' AND due_at IS NULL";

/// Blocks the expiry job on another guild's quest, until the connection closes.
fn block_expiry(guild: &TestGuild) -> SqlConnection {
    let (other, mut session) = (guild.other_guild(), guild.database.connect());
    let quest = other.quest(Rank::C);
    other.hunter(50).take(&quest, Solo).expect_ok();
    session.execute(&format!(
        "CREATE FUNCTION stuck() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS
            'BEGIN PERFORM pg_advisory_xact_lock_shared(7, 7); RETURN NEW; END';
        CREATE TRIGGER stuck BEFORE UPDATE ON quests FOR EACH ROW WHEN (NEW.id = {} AND NEW.state = 'available')
            EXECUTE FUNCTION stuck();
        SELECT pg_advisory_lock(7, 7); {FALL_DUE}",
        quest.id
    ));
    let mut barrier = WriteBarrier::close(&guild.database);
    eventually("the clock waits", || barrier.waiting() > 0);
    session
}

#[test]
fn an_overdue_quest_blocks_nobody_while_the_expiry_job_is_behind() {
    let guild = TestGuild::new();
    let mut session = block_expiry(&guild);
    let holders = ["a", "b", "c", "d", "e"].map(|external_id| guild.hunter_with(json!({"external_id": external_id})));
    let held = holders.each_ref().map(|hunter| {
        let quest = guild.quest(Rank::C);
        hunter.take(&quest, Solo).expect_ok();
        quest
    });
    let ((party, [member, ..]), bystander) = (guild.party_of_new([70, 70, 70]), guild.hunter(50));
    member.take(&guild.quest(Rank::A), Party).expect_ok();
    let [first, second] = [Rank::C; 2].map(|rank| guild.quest(rank));
    holders[0].take(&first, Solo).expect_problem(409, "solo_quest_active");

    session.execute(FALL_DUE);

    assert_eq!(holders[0].read("/recommendations")["solo"]["blocked_by"], Value::Null);
    holders[0].take(&first, Solo).expect_ok();
    assert_eq!(holders[1].read(&second.at("eligibility"))["solo"]["eligible"], true);
    guild.master.with_header("Act-As-Hunter", "external:c").take(&second, Solo).expect_ok();
    bystander.take(&held[3], Solo).expect_ok();
    guild.master.delete("/hunters/external:e").expect_ok();
    guild.master.delete(&party.path).expect_ok();

    assert_eq!(guild.events("quest.expired").len(), 6);
    holders[0].take(&held[1], Solo).expect_problem(409, "solo_quest_active");
}

#[test]
fn a_guilds_backlog_does_not_come_before_anothers_deadline() {
    let guild = TestGuild::new();
    let (other, aria) = (guild.other_guild(), guild.hunter(50));
    other.hunter(50).take(&other.quest(Rank::C), Solo).expect_ok();
    let quests = format!("title,type,target,power\n{}", "Rats,subjugation,Rats,40\n".repeat(60));
    guild.master.request("POST", "/imports/quests").body("text/csv", quests).send().expect_ok();
    let mut connection = guild.database.connect();

    connection.execute(&format!(
        "{FALL_DUE}; UPDATE quests SET state = 'taken', hunter_id = {0}, taker_id = {0}, taker_kind = 'hunter',
            taker_name = 'Aria', taken_at = now(), due_at = now() - interval '1 hour' WHERE state = 'available'",
        aria.id
    ));

    other.events("quest.expired");
    let expired = "FROM events WHERE name = 'quest.expired'";
    let of_other = format!("SELECT position {expired} AND guild_id = {}", id(&other.master.read("/guild")));
    let before = connection.number(&format!("SELECT count(*) {expired} AND position < ({of_other})"));
    assert!(before <= 25, "{before} came first");
}

#[test]
fn a_guild_whose_rulebook_is_being_changed_does_not_delay_expiry_for_others() {
    let guild = TestGuild::new();
    let other = guild.other_guild();
    for guild in [&*guild, &other] {
        guild.hunter(50).take(&guild.quest(Rank::C), Solo).expect_ok();
    }
    let mut connection = guild.database.connect();

    connection.execute(&format!("SELECT pg_advisory_lock(-{}); {FALL_DUE}", id(&guild.master.read("/guild"))));

    other.events("quest.expired");
    assert!(!guild.server.stderr().contains("could not be expired"));
}

#[test]
fn finished_tasks_are_not_lost_while_the_expiry_job_is_behind() {
    let guild = at_noon();
    let mut clock = block_expiry(&guild);
    let [aria, bram, cleo] = [50; 3].map(|power| guild.hunter(power));
    let daily = wolves(&guild, json!({"repeat": "day"}));
    let once = wolves(&guild, json!({"repeat": "once", "time_limit_seconds": 60}));
    let [late, _, _] = [(&aria, &daily), (&bram, &daily), (&cleo, &once)]
        .map(|(hunter, quest)| take_and_count(&guild, hunter, quest, 2));
    clock.execute(
        "UPDATE quests SET taken_at = taken_at - interval '24 hours', due_at = due_at - interval '24 hours' WHERE run_of > 0",
    );

    assert_has(&aria.submit(&daily).expect_ok()["quest"], json!({"id": late.id, "state": "completed"}));
    bram.take(&daily, Solo).expect_ok();
    assert_eq!(cleo.recommended("solo"), [daily.id]);
    cleo.take(&once, Solo).expect_problem(409, "already_done");
    assert_eq!(cleo.reasons(&once, "solo"), ["already_done"]);

    assert_eq!([&aria, &bram, &cleo].map(|hunter| hunter.purse()), [50; 3]);
}

#[test]
fn the_boards_id_means_the_live_run_and_not_an_overdue_one() {
    let guild = at_noon();
    guild.change_rules(json!({"max_solo_quests": 2})).expect_ok();
    let mut clock = block_expiry(&guild);
    let (aria, daily) = (guild.hunter(50), guild.simple_quest(json!({"repeat": "day"})));
    aria.take(&daily, Solo).expect_ok();
    clock.execute("UPDATE quests SET due_at = now() - interval '1 second' WHERE run_of > 0");

    let live = Resource::quest_in(&aria.take(&daily, Solo));

    assert_has(&aria.submit(&daily).expect_ok()["quest"], json!({"id": live.id, "state": "completed"}));
}
