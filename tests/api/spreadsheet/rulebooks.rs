//! Sheets of a guild with its own coins, ranks and words.

use super::*;

const ROSTER: &str = "Username,Name,Level,XP,Party,Money
mira,Mira,6,,Lanterns,182 gp 19 sp 7 cp
oren,Oren,,34000,Lanterns,2 pp 1 ep
pell,Pell,3,1000,,1.5 gold 3 Silver
";

const BOARD: &str = "external_id,title,type,target,rank,custom_kind,Reward (gp),renown_reward,needs_review
dive,The dive,custom,The sunken library,TIER2,Exploration,12.5,1800,
rats,Rats,custom,The cellar,tier1,,,,no
";

fn heading(guild: &Guild, kind: &str) -> String {
    export_text(guild, kind).lines().next().unwrap().to_owned()
}

#[test]
fn a_campaigns_sheets_are_read_in_its_own_terms_and_come_back_unchanged() {
    let guild = Guild::with_preset("tabletop");
    let (copy, classic) = (guild.preset_guild("tabletop"), guild.other_guild());
    for (kind, file) in [("hunters", ROSTER), ("quests", BOARD)] {
        assert_eq!(import(&guild.master, kind, file).expect_ok()["ignored_columns"], json!([]));
    }

    for (kind, size, added) in
        [("hunters", 3, "metadata,renown,"), ("quests", 2, "completed_at,custom_kind,renown_reward")]
    {
        assert_eq!(counts(&import(&guild.master, kind, export(&guild, kind))), [0, 0, size]);
        assert_eq!(counts(&import(&copy.master, kind, export(&guild, kind))), [size, 0, 0]);
        let profile = if kind == "hunters" { ",Class,Ancestry,Sheet link" } else { "" };
        assert_eq!(heading(&guild, kind), heading(&classic, kind) + profile);
        assert!(heading(&guild, kind).contains(added), "{kind}");
    }
    for guild in [&guild, &copy] {
        let hunters = guild.master.list("/hunters");
        assert_eq!(column(&hunters, "power"), [6, 8, 3]);
        assert_eq!(column(&hunters, "renown"), [14_000, 34_000, 1000]);
        assert_eq!(column(&hunters, "money_coppers"), [18_397, 2050, 180]);
        let quests = json!([
            {"rank": "tier2", "objective": {"kind": "Exploration"}, "reward_coppers": 1250, "renown": 1800, "needs_review": true},
            {"rank": "tier1", "objective": {"kind": null}, "reward_coppers": 0, "renown": 0, "needs_review": false},
        ]);
        assert_has(&json!(all_quests(guild)), quests);
    }
    assert_eq!(rows(&export(&guild, "hunters"))[0]["money"], "183 gp 9 sp 7 cp");

    assert_eq!(
        counts(&import(&guild.master, "hunters?progress=set", "username,level,xp\npell,3,2700\nmira,7,14000\n")),
        [0, 2, 0]
    );
    assert_has(&hunter(&guild, "pell"), json!({"power": 4, "renown": 2700}));
    assert_has(&hunter(&guild, "mira"), json!({"power": 7, "renown": 23_000}));
    assert_eq!(counts(&import(&guild.master, "quests", "external_id,rank\nrats,tier3\n")), [0, 1, 0]);
    assert_eq!(all_quests(&guild)[1]["rank"], "tier3");
}

#[test]
fn a_sheets_problems_are_told_in_the_guilds_terms() {
    let guild = Guild::with_preset("community");
    let roster = "username,name,power,money\na,A,51,\nb,B,1,250 gold\nc,C,1,0.5 coins\n";
    let board = "title,type,target,rank\nA,custom,A,C\nB,custom,B,\nC,escort,C,bronze\n";

    expect_errors(
        &import(&guild.master, "hunters", roster),
        &[(2, "power", "50"), (3, "money", "coin"), (4, "money", "coin")],
    );
    expect_errors(
        &import(&guild.master, "quests", board),
        &[(2, "rank", "bronze"), (3, "rank", ""), (4, "type", "custom")],
    );
    import(&guild.master, "hunters", "username,name,power,renown\na,A,2,99\n").expect_problem(422, "validation_failed");

    import(&guild.master, "hunters", "username,name,level,money\na,A,1,1 coin\nb,B,1,25 Coins\n").expect_ok();
    assert_eq!(column(&guild.master.list("/hunters"), "money_coppers"), [1, 25]);
}
