//! Requests that wait together share their queries and their commit, and each still gets its own answer.

use std::thread;

use crate::support::*;

fn guild_with_small_pool() -> TestGuild {
    TestGuild::with(Settings::default().env("GUILDHALL_POOL_SIZE", "1"))
}

/// Sends the requests while blocked requests hold the only permit and the spare one, and unblocks those when all of them wait.
fn send_as_batch<I: Send>(guild: &TestGuild, inputs: Vec<I>, send: impl Fn(I) -> Reply + Sync) -> Vec<Reply> {
    let waiting = || {
        let metrics = guild.anonymous().with_token(OPERATOR_KEY).get("//metrics").text();
        metrics.lines().find_map(|line| line.strip_prefix("guildhall_requests_waiting ")?.parse::<usize>().ok())
    };
    let (mut lock_holder, count) = (guild.database.connect(), inputs.len());
    let other = guild.other_guild();
    lock_holder.execute("BEGIN; LOCK shop_items");
    thread::scope(|scope| {
        for master in [&guild.master, &other.master] {
            scope.spawn(|| master.get("/shop/items"));
        }
        // The background job that announces listings waits for that lock too, on a connection of its own.
        let held_up = "SELECT count(*) FROM pg_stat_activity
            WHERE datname = current_database() AND wait_event = 'relation' AND query !~ 'announce_at <='";
        let mut watcher = guild.database.connect();
        eventually("the permits are taken", || watcher.number(held_up) == 2);
        let replies = scope.spawn(|| at_once(inputs, &send));
        eventually("all of them wait", || waiting() == Some(count));
        lock_holder.execute("COMMIT");
        replies.join().unwrap()
    })
}

/// Hunters who each hold a quest that pays 101, 102 and so on.
fn holders<const N: usize>(guild: &Guild) -> [(Hunter, Resource); N] {
    std::array::from_fn(|place| {
        let (hunter, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"reward_coppers": 101 + place})));
        hunter.take(&quest, Solo).expect_ok();
        (hunter, quest)
    })
}

#[test]
fn submits_share_one_commit_and_a_refusal_or_a_repeat_touches_no_other() {
    let guild = guild_with_small_pool();
    let (held, stranger) = (holders::<4>(&guild), guild.hunter(50));
    let mut senders = Vec::from_iter(held.iter().map(|(hunter, quest)| (hunter, quest)));
    senders.extend([(&stranger, &held[1].1), senders[0]]);

    let replies = send_as_batch(&guild, senders, |(hunter, quest)| {
        hunter.with_header("Idempotency-Key", "same for all").post(&quest.at("submit"), json!({}))
    });

    for (place, (hunter, quest)) in held.iter().enumerate() {
        let paid = json!({"quest": {"id": quest.id}, "payouts": [{"hunter_id": hunter.id}]});
        assert_has(&replies[place].expect_ok(), paid);
        assert_eq!(hunter.purse(), 101 + i64::try_from(place).unwrap());
    }
    replies[4].expect_problem(403, "not_quest_holder");
    assert_eq!(replies[5].json, replies[0].json);
    assert_eq!(guild.database.connect().number("SELECT count(DISTINCT xmin::text) FROM ledger"), 1);
    guild.assert_balanced();
}

#[test]
fn a_batch_that_meets_a_lock_runs_one_by_one_and_pays_each_once() {
    let guild = guild_with_small_pool();
    let held = holders::<3>(&guild);
    let mut lock = guild.database.connect();
    lock.execute(&format!("BEGIN; SELECT FROM purses WHERE hunter_id = {} FOR UPDATE", held[0].0.id));

    let (replies, ()) = both(
        || send_as_batch(&guild, held.iter().collect(), |(hunter, quest)| hunter.submit(quest)),
        || {
            let mut watcher = guild.database.connect();
            let waiting_alone = "SELECT count(*) FROM pg_locks WHERE locktype = 'transactionid' AND NOT granted
                AND waitstart < clock_timestamp() - interval '200 ms'";
            eventually("one waits on after the batch has given up", || watcher.number(waiting_alone) > 0);
            lock.execute("COMMIT");
        },
    );

    assert!(replies.iter().all(Reply::is_ok), "{replies:?}");
    assert_eq!(held.each_ref().map(|(hunter, _)| hunter.purse()), [101, 102, 103]);
    guild.assert_balanced();
}

#[test]
fn each_reader_of_a_batch_gets_what_they_get_alone() {
    let guild = guild_with_small_pool();
    let (_, [aria, bram]) = guild.party_of_new([90, 95]);
    let (weak, key) = (guild.hunter(25), guild.api_key("Herald").1);
    for rank in [Rank::C, Rank::C, Rank::B, Rank::A] {
        guild.quest(rank);
    }
    // A list then differs between its readers in their shares, and in where they stand with this quest.
    aria.complete(&guild.quest_with(Rank::B, json!({"repeat": "once"})), Solo);
    let mut reads = vec![(guild.master.clone(), "/hunters/999999"), (weak.client.clone(), "/quests?limit=1")];
    for hunter in [&aria, &bram, &weak] {
        reads.extend(["/hunters/me", "/recommendations", "/quests"].map(|path| (hunter.client.clone(), path)));
        reads.push((key.acting_as(hunter), "/hunters/me"));
    }
    let shown = |reply: Reply| (reply.status, reply.json);
    let alone = Vec::from_iter(reads.iter().map(|(client, path)| shown(client.get(path))));

    let batched = send_as_batch(&guild, reads, |(client, path)| client.get(path));

    assert_eq!(Vec::from_iter(batched.into_iter().map(shown)), alone);
}

#[test]
fn writes_of_different_kinds_share_one_commit_and_each_gets_its_own_response() {
    let guild = guild_with_small_pool();
    guild.allow_gifts();
    let [(submitter, submitted), (quitter, abandoned)] = holders(&guild);
    let taker = guild.hunter(50);
    let taken = guild.quest(Rank::C);
    let [giver, spender, mistaken] = [(); 3].map(|()| guild.hunter_owning(coppers(9)));
    let receiver = guild.hunter(50);
    let key = guild.api_key("Herald").1;
    let last_entry = guild.database.connect().number("SELECT max(id) FROM ledger");
    let take = || key.acting_as(&taker).post(&taken.at("take"), json!({"mode": "solo"}));
    let submit = || submitter.submit(&submitted);
    let abandon = || quitter.post_empty(&abandoned.at("abandon"));
    let misdirected = || mistaken.gift(&mistaken, coppers(1));
    let gift = || giver.gift(&receiver, coppers(2));
    let spend = || spender.spend(coppers(3));
    let writes: Vec<&(dyn Fn() -> Reply + Sync)> = vec![&take, &submit, &abandon, &misdirected, &gift, &spend];

    let replies = send_as_batch(&guild, writes, |send| send());

    assert_has(&replies[0].expect_ok(), json!({"id": taken.id, "state": "taken"}));
    assert_has(&replies[1].expect_ok(), json!({"quest": {"id": submitted.id, "state": "completed"}}));
    assert_has(&replies[2].expect_ok(), json!({"id": abandoned.id, "state": "available"}));
    assert_eq!(replies[3].status, 422);
    assert_eq!([&submitter, &mistaken, &giver, &receiver, &spender].map(|hunter| hunter.purse()), [101, 9, 7, 2, 6]);
    let commits = format!("SELECT count(DISTINCT xmin::text) FROM ledger WHERE id > {last_entry}");
    assert_eq!(guild.database.connect().number(&commits), 1);
    guild.assert_balanced();
}

#[test]
fn a_refused_read_of_recommendations_shifts_no_other_response() {
    let guild = guild_with_small_pool();
    let key = guild.api_key("Herald").1;
    for (name, power, rank) in [("weak", 25, Rank::C), ("strong", 95, Rank::B)] {
        guild.master.patch(&guild.hunter(power).path, json!({"external_id": name})).expect_ok();
        guild.quest(rank);
    }
    let queries = ["?hunter_id=external:nobody", "?hunter_id=external:weak", "", "?hunter_id=external:strong"];
    let read = |query: &str| key.get(&format!("/recommendations{query}"));
    let shown = |reply: Reply| (reply.status, reply.json);
    let alone = queries.map(|query| shown(read(query)));

    let batched = send_as_batch(&guild, queries.to_vec(), read);

    assert_eq!(alone.each_ref().map(|(status, _)| *status), [404, 200, 422, 200]);
    assert_ne!(alone[1], alone[3]);
    assert_eq!(Vec::from_iter(batched.into_iter().map(shown)), alone);
}

#[test]
fn writes_of_several_guilds_share_one_commit_and_each_stays_in_its_guild() {
    let host = guild_with_small_pool();
    let guilds = [host.other_guild(), host.other_guild(), host.preset_guild("community")];
    let held = guilds.each_ref().map(|guild| {
        let is_classic = !std::ptr::eq(guild, &guilds[2]);
        let (_, members) = guild.party_of_new(if is_classic { [90, 90] } else { [1, 1] });
        let quest = match is_classic {
            true => guild.quest_with(Rank::B, json!({"reward_coppers": 5001})),
            false => guild.custom_quest("bronze", json!({"reward_coppers": 11, "needs_review": false})),
        };
        members[0].take(&quest, Party).expect_ok();
        (members, quest)
    });
    let (taker, taken) = (guilds[0].hunter(50), guilds[0].quest(Rank::C));
    let stranger = guilds[1].hunter(50);
    let submit = |place: usize| {
        held[place].0[1].with_header("Idempotency-Key", "same").post(&held[place].1.at("submit"), json!({}))
    };
    let writes: [&(dyn Fn() -> Reply + Sync); 5] =
        [&|| submit(0), &|| submit(1), &|| submit(2), &|| stranger.take(&taken, Solo), &|| taker.take(&taken, Solo)];

    let replies = send_as_batch(&host, writes.to_vec(), |send| send());

    for (place, share) in [2500, 2500, 5].into_iter().enumerate() {
        let (guild, (members, quest)) = (&guilds[place], &held[place]);
        assert_has(&replies[place].expect_ok(), json!({"quest": {"id": quest.id, "state": "completed"}}));
        assert_eq!(submit(place).json, replies[place].json);
        assert_eq!((members.each_ref().map(|member| member.purse()), guild.treasury()), ([share; 2], 1));
        assert_eq!(guild.events("quest.completed").len(), 1);
        guild.assert_balanced();
    }
    replies[3].expect_problem(404, "not_found");
    assert_has(&replies[4].expect_ok(), json!({"id": taken.id, "state": "taken"}));
    assert_eq!(host.database.connect().number("SELECT count(DISTINCT xmin::text) FROM ledger"), 1);
}

#[test]
fn a_lock_in_one_guild_holds_up_no_other_of_its_batch() {
    let host = guild_with_small_pool();
    let [locked, free] = [host.other_guild(), host.other_guild()];
    let held = [&locked, &free].map(|guild| holders::<1>(guild).into_iter().next().unwrap());
    let mut lock = host.database.connect();
    lock.execute(&format!("BEGIN; SELECT FROM purses WHERE hunter_id = {} FOR UPDATE", held[0].0.id));

    let (replies, ()) = both(
        || send_as_batch(&host, held.iter().collect(), |(hunter, quest)| hunter.submit(quest)),
        || {
            let mut watcher = host.database.connect();
            eventually("the other guild's is paid", || watcher.number("SELECT count(*) FROM ledger") == 1);
            lock.execute("COMMIT");
        },
    );

    assert!(replies.iter().all(Reply::is_ok), "{replies:?}");
    assert_eq!(held.each_ref().map(|(hunter, _)| hunter.purse()), [101, 101]);
}

#[test]
fn runs_of_a_daily_are_taken_and_submitted_together_each_by_its_own_hunter() {
    let guild = guild_with_small_pool();
    guild.set_zone_to_noon();
    let daily = guild.quest_with(Rank::C, json!({"repeat": "day", "reward_coppers": 70}));
    let [aria, bram, cora, done] = [50; 4].map(|power| guild.hunter(power));
    done.complete(&daily, Solo);
    guild.master.patch(&cora.path, json!({"external_id": "cora"})).expect_ok();
    let key = guild.api_key("Herald").1;
    // A server looks a key up at its first use, which would wait for a permit.
    key.get("/guild").expect_ok();
    let clients = [
        done.client.clone(),
        aria.client.clone(),
        key.acting_as(&bram),
        key.with_header("Act-As-Hunter", "external:cora"),
    ];
    let send = |step: &str, body: Value| {
        send_as_batch(&guild, clients.to_vec(), |client| client.post(&daily.at(step), body.clone()))
    };
    let commits = |state: &str| {
        let runs = format!("FROM quests WHERE state = '{state}' AND taker_id <> {}", done.id);
        guild.database.connect().number(&format!("SELECT count(DISTINCT xmin::text) {runs}"))
    };

    let takes = send("take", json!({"mode": "solo"}));
    assert_eq!(commits("taken"), 1);
    let submits = send("submit", json!({}));

    takes[0].expect_problem(409, "already_done");
    submits[0].expect_problem(403, "not_quest_holder");
    for (place, hunter) in [(1, &aria), (2, &bram), (3, &cora)] {
        let run = takes[place].expect_ok();
        assert_has(&run, json!({"run_of": daily.id, "taken_by": {"id": hunter.id}}));
        assert_has(
            &submits[place].expect_ok(),
            json!({"quest": {"id": run["id"]}, "payouts": [{"hunter_id": hunter.id}]}),
        );
        assert_eq!(hunter.purse(), 70);
    }
    assert_eq!(commits("completed"), 1);
    guild.assert_balanced();
}
