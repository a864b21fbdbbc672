//! An import never undoes play.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

const KINDS: [&str; 3] = ["items", "hunters", "quests"];
const GAMES: usize = 6;
const MOVES: usize = 11;
/// Each kind once, in an order that the rules allow: the kind, the hunter, and a quest or another hunter.
const EACH_MOVE: [(usize, usize, usize); MOVES] = [
    (0, 0, 0),
    (1, 0, 0),
    (2, 1, 1),
    (3, 0, 0),
    (4, 0, 1),
    (5, 0, 0),
    (7, 2, 3),
    (6, 2, 0),
    (8, 2, 0),
    (9, 2, 0),
    (10, 0, 0),
];

fn campaign(guild: &Guild) {
    let rank = guild.master.read(RULEBOOK)["ranks"][0]["key"].clone();
    let files = [
        "name,shop_price_coppers,shop_stock\nRope,5,9\n".to_owned(),
        "username,name,power,party,money_coppers\na,A,1,Red,50\nb,B,1,Red,50\nc,C,1,,50\nd,D,1,,50\n".to_owned(),
        "title,target,rank,reward_coppers,renown_reward,needs_review,loot_items,repeat_every,sign_up_seats\n"
            .to_owned()
            + &String::from_iter(
                [",", ",", ",", "day,", ",4"].map(|it| format!("Q,T,{},500,400,no,Rope,{it}\n", text(&rank))),
            ),
    ];
    KINDS.into_iter().zip(files).for_each(|(kind, file)| drop(import(&guild.master, kind, file).expect_ok()));
}

/// Tells whether the rules allowed it.
fn make_move(guild: &Guild, hunters: &[Hunter], quests: &[Value], (kind, who, which): (usize, usize, usize)) -> bool {
    let (hunter, other) = (&hunters[who], &hunters[which % hunters.len()]);
    let quest = |step: &str, place: usize| format!("/quests/{}/{step}", id(&quests[place]));
    let take = || hunter.post(&quest("take", which), json!({"mode": "solo"}));
    let reply = match kind {
        0 => take(),
        1 | 2 => {
            let _may_be_refused = take();
            hunter.post_empty(&quest("submit", which))
        }
        3 => hunter.post_empty(&format!("/shop/items/{}/buy", id(&guild.master.list("/shop/items")[0]))),
        4 => hunter.gift(other, coppers(3)),
        5 => guild.master.award(&[(hunter, json!({"renown": 700}))], true),
        6 => hunter.post_empty(&format!("/parties/{}/leave", hunter.get("/hunters/me").json["party"]["id"])),
        7 => {
            let offer = json!({"kind": "party", "to_hunter_id": other.id, "party_name": format!("Band {who} {which}")});
            let offer = hunter.post("/offers", offer);
            other.post_empty(&format!("/offers/{}/accept", offer.json["id"]))
        }
        8 => hunter.post_empty(&quest("sign-ups", 4)),
        9 => {
            let _may_be_refused = hunter.post_empty(&quest("sign-ups", 4));
            let _may_be_refused = guild.master.post(&quest("start", 4), hunter_ids(&[hunter]));
            guild.master.post(&quest("settle", 4), json!({"reward_coppers": 900, "renown": 50}))
        }
        _ => guild.master.delete(&hunters[3].path),
    };
    reply.is_ok()
}

#[test]
fn an_export_imported_after_any_play_changes_nothing() {
    let (first, runner) = (Guild::new(), &mut TestRunner::deterministic());
    let mut allowed = [0; MOVES];
    for (game, preset) in ["tabletop", "community"].into_iter().cycle().take(GAMES).enumerate() {
        let guild = first.preset_guild(preset);
        campaign(&guild);
        let hunters = Vec::from_iter(ids(&guild.master.list("/hunters")).into_iter().map(|id| guild.sign_in(id)));
        let quests = all_quests(&guild);
        let mut exports = Vec::new();
        for format in ["csv", "xlsx"] {
            exports.extend(KINDS.map(|kind| (kind, export_as(&guild, kind, format))));
            let moves = prop::collection::vec((0..MOVES, 0..4_usize, 0..4_usize), 12).new_tree(runner).unwrap();
            let first_moves = if (game, format) == (0, "csv") { &EACH_MOVE[..] } else { &[] };
            for step in first_moves.iter().copied().chain(moves.current()) {
                allowed[step.0] += usize::from(make_move(&guild, &hunters, &quests, step));
            }
        }
        let state = || ["items", "hunters", "quests", "ledger"].map(|kind| export_text(&guild, kind));
        let played = state();

        for (kind, file) in exports {
            assert_eq!(counts(&import(&guild.master, kind, file))[..2], [0, 0], "game {game}, {kind}");
        }

        assert_eq!(state(), played, "game {game}");
    }
    assert!(!allowed.contains(&0), "every kind of move is made: {allowed:?}");
}

#[test]
fn a_value_that_play_changes_is_only_a_warning_unless_the_import_sets_it() {
    let guild = Guild::with_preset("tabletop");
    campaign(&guild);
    let (roster, stock) = ("username,level,XP,party\na,3,900,\nb,1,0,\n", "name,shop_stock\nRope,20\n");

    let kept = import(&guild.master, "hunters", roster);
    let kept_stock = import(&guild.master, "items", stock);

    let parts = [(2, "level 1, which is kept, though the file says level 3"), (2, "0 XP"), (2, "Red"), (3, "no party")];
    expect_warnings(&kept, &parts.map(|(row, part)| (row, "progress_ignored", part)));
    expect_warnings(&kept_stock, &[(2, "progress_ignored", "9 in stock, which is kept, though the file says 20")]);
    assert_eq!([counts(&kept), counts(&kept_stock)], [[0, 0, 2], [0, 0, 1]]);
    expect_errors(
        &import(&guild.master, "hunters", "username,name,level,party\nc,C,1,New\ne,E,1,New\n"),
        &[(3, "party", "progress=set")],
    );

    let set = import(&guild.master, "hunters?progress=set", "username,level,XP,party\nc,3,900,Red\n").expect_ok();
    import(&guild.master, "items?progress=set", stock).expect_ok();

    let values = json!([
        {"field": "power", "old": "1", "new": "3"},
        {"field": "party", "old": null, "new": "Red"},
        {"field": "renown", "old": "0", "new": "900"},
    ]);
    assert_eq!(set["changes"][0]["values"], values);
    assert_has(&hunter(&guild, "c"), json!({"power": 3, "renown": 900, "party": {"name": "Red"}}));
    assert_eq!(guild.master.list("/shop/items")[0]["stock"], 20);
}

#[test]
fn a_power_that_does_not_follow_from_renown_is_imported() {
    let guild = Guild::new();
    guild.hunter_with(json!({"username": "a", "power": 50, "renown": 70}));

    let reply = import(&guild.master, "hunters", "username,power,renown\na,60,0\n");

    expect_warnings(&reply, &[(2, "progress_ignored", "70")]);
    assert_has(&hunter(&guild, "a"), json!({"power": 60, "renown": 70}));
}

#[test]
fn a_deleted_hunter_comes_back_only_when_that_is_asked_for() {
    let guild = Guild::new();
    let file = "username,name,power,money\nAria,Aria,50,5 gold\n";
    import(&guild.master, "hunters", file).expect_ok();
    let exported = export_text(&guild, "hunters");
    guild.master.delete(&format!("/hunters/{}", id(&hunter(&guild, "aria")))).expect_ok();

    for (path, file) in [("hunters", file), ("hunters", "name,power\nARIA,50\n"), ("hunters?match=id", &exported)] {
        let reply = import(&guild.master, path, file);
        expect_warnings(&reply, &[(2, "row_ignored", "deleted=recreate")]);
        assert_eq!((counts(&reply), int(&reply.json["ignored_rows"])), ([0, 0, 0], 1));
    }
    assert_eq!(counts(&import(&guild.other_guild().master, "hunters", file)), [1, 0, 0]);
    assert_eq!(counts(&import(&guild.master, "hunters?deleted=recreate&match=id", exported)), [1, 0, 0]);
    assert_eq!(counts(&import(&guild.master, "hunters", file)), [0, 0, 1]);
}

#[test]
fn a_row_without_an_external_id_is_the_quest_that_it_equals() {
    let guild = Guild::new();
    let rats = |rows: usize| "title,type,target,power\n".to_owned() + &"Rats,subjugation,Rat,30\n".repeat(rows);
    let send = |file: String| import(&guild.master, "quests", file);

    assert_eq!([2, 2, 3].map(|rows| counts(&send(rats(rows)))), [[2, 0, 0], [0, 0, 2], [1, 0, 2]]);

    let [done, edited, _] = [0, 1, 2].map(|place| format!("/quests/{}", id(&all_quests(&guild)[place])));
    let aria = guild.hunter(50);
    aria.post(&format!("{done}/take"), json!({"mode": "solo"})).expect_ok();
    assert_eq!(counts(&send(rats(3))), [0, 0, 3]);
    aria.post_empty(&format!("{done}/submit")).expect_ok();
    guild.master.patch(&edited, json!({"description": "In the cellar."})).expect_ok();
    let again = send(rats(3));
    expect_warnings(&again, &[(4, "row_ignored", "completed")]);
    assert_eq!(counts(&again), [0, 0, 2]);
    let other = send(rats(1).replace("30", "31"));
    expect_warnings(&other, &[(2, "no_external_id", "its title")]);
    assert_eq!(counts(&other), [1, 0, 0]);
}

#[test]
fn a_default_leaves_known_rows_alone() {
    let guild = Guild::with_preset("tabletop");
    import(&guild.master, "quests", "external_id,title,target,rank\na,A,Ford,tier3\n").expect_ok();

    let reply = import(&guild.master, "quests?defaults=rank:tier1", "external_id,title,target\na,A,Ford\nb,B,Mill\n");

    assert_eq!(counts(&reply), [1, 0, 1]);
    assert_eq!(column(&all_quests(&guild), "rank"), ["tier3", "tier1"]);
}

#[test]
fn loot_named_by_its_external_id_outlives_a_new_name() {
    let guild = Guild::with_preset("tabletop");
    let board = |loot: &str| format!("external_id,title,target,rank,loot_items\nq,Q,T,tier1,{loot}\n");
    import(&guild.master, "items", "external_id,name\nrope,Hemp\n").expect_ok();
    import(&guild.master, "quests", board("rope*2")).expect_ok();

    import(&guild.master, "items", "external_id,name\nrope,Cord\nnew,Rope\n").expect_ok();

    assert_eq!(counts(&import(&guild.master, "quests", board("rope*2"))), [0, 0, 1]);
    let by_name = import(&guild.master, "quests", board("Rope")).expect_ok();
    assert_eq!(by_name["changes"][0]["values"], json!([{"field": "loot_items", "old": "Cord*2", "new": "Rope"}]));
}
