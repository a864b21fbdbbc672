//! A guild's first day, told through the API from its founding to its first payouts.

use crate::support::*;

const PASSWORD: &str = "a-hunters-password";

/// What a hunter sees on logging in.
struct Welcome {
    client: Client,
    solo: Value,
    party: Value,
}

fn log_in(guild: &TestGuild, username: &str) -> Welcome {
    let credentials = json!({"guild": "silver-fang", "username": username, "password": PASSWORD});
    let tokens = guild.anonymous().post("/auth/login", credentials).expect_ok();
    let lists = &tokens["recommendations"];
    Welcome { client: guild.anonymous().signed_in(&tokens), solo: lists["solo"].clone(), party: lists["party"].clone() }
}

fn titles(page: &Value) -> Vec<&str> {
    items(page).iter().map(|quest| text(&quest["title"])).collect()
}

#[test]
fn a_new_guild_recommends_takes_and_pays_its_quests() {
    let server = TestGuild::new();

    // The operator founds the guild, with its Guild Master.
    let mira = json!({"username": "mira", "password": PASSWORD, "name": "Mira Thorne"});
    let founding = json!({"slug": "silver-fang", "name": "Silver Fang", "master": mira});
    server.anonymous().with_token(OPERATOR_KEY).post("/guilds", founding).expect_status(201);
    let guild = Guild { master: log_in(&server, "mira").client };

    // She enrols twelve hunters, and each is ranked by power.
    let enrol = |name: &str, power: i64, rank: &str| {
        let fields = json!({"username": name.to_lowercase(), "name": name, "power": power, "password": PASSWORD});
        let hunter = guild.create("/hunters", fields);
        assert_eq!(hunter.json["rank"], rank, "{name}");
        hunter.id
    };
    let dragons = [enrol("Aria", 95, "S"), enrol("Bram", 85, "S"), enrol("Cass", 70, "A"), enrol("Dara", 55, "B")];
    let wolves = [enrol("Edda", 80, "A"), enrol("Finn", 65, "A"), enrol("Gwen", 60, "B")];
    let foxes = [enrol("Hale", 45, "B"), enrol("Iris", 41, "B")];
    enrol("Joss", 90, "S");
    enrol("Kit", 35, "C");
    enrol("Lark", 25, "C");

    // Nine of them form three parties.
    for (name, members, power, rank) in
        [("Dragons", &dragons[..], 305, "S"), ("Wolves", &wolves[..], 205, "A"), ("Foxes", &foxes[..], 86, "B")]
    {
        let party = guild.create("/parties", json!({"name": name, "member_ids": members})).json;
        assert_eq!((int(&party["power"]), text(&party["rank"])), (power, rank), "{name}");
    }

    // She posts a quest of every type and rank.
    let post = |title: &str, objective: Value, reward: i64, rank: &str| {
        let quest = guild.create("/quests", json!({"title": title, "objective": objective, "reward_coppers": reward}));
        assert_eq!(quest.json["rank"], rank, "{title}");
        quest
    };
    let herb = |rarity: &str| json!({"type": "gathering", "name": "Herb", "rarity": rarity});
    let goods = |gold: i64| json!({"type": "escort", "name": "Goods", "price_coppers": gold * GOLD});
    let monster = |power: i64| json!({"type": "subjugation", "name": "Monster", "power": power});
    post("Worldroot", herb("mythical"), 12 * GOLD, "S");
    post("Crown jewels", goods(500), 10 * GOLD, "S");
    let wyvern = post("Wyvern", monster(320), 15 * GOLD + 3, "S");
    post("Sunbloom", herb("legendary"), 2 * GOLD, "A");
    let silk = post("Silk", goods(60), 4 * GOLD, "A");
    post("Troll", monster(250), 2 * GOLD, "A");
    post("Frostcap", herb("epic"), 50 * SILVER, "B");
    let wine = post("Wine", goods(20), 70 * SILVER, "B");
    let ogre = post("Ogre", monster(120), 90 * SILVER, "B");
    let moonpetal = post("Moonpetal", herb("rare"), 80, "C");
    post("Turnips", goods(2), 50, "C");
    post("Rats", monster(30), 60, "C");

    // Each hunter who logs in sees what they could take, best paid first.
    let aria = log_in(&server, "aria");
    assert_eq!(titles(&aria.solo), ["Ogre", "Wine", "Frostcap", "Moonpetal", "Rats", "Turnips"]);
    assert_eq!(titles(&aria.party), ["Wyvern", "Worldroot", "Crown jewels"], "four are too many below rank S");
    let finn = log_in(&server, "finn");
    assert_eq!(titles(&finn.solo), ["Moonpetal", "Rats", "Turnips"]);
    assert_eq!(titles(&finn.party), ["Silk", "Sunbloom", "Troll"]);
    let iris = log_in(&server, "iris");
    assert_eq!(titles(&iris.party), ["Ogre", "Wine", "Frostcap"]);
    let joss = log_in(&server, "joss");
    assert_eq!((titles(&joss.solo), &joss.party), (titles(&aria.solo), &Value::Null));
    let kit = log_in(&server, "kit");
    assert_eq!(titles(&kit.solo), ["Moonpetal", "Rats", "Turnips"]);
    let lark = log_in(&server, "lark");
    assert!(titles(&lark.solo).is_empty());
    assert_eq!(lark.solo["blocked_by"]["code"], "no_eligible_rank");

    // They set out, and the board shows who went where.
    assert_eq!(aria.client.take(&wyvern, Party).expect_ok()["status"], "Dragons");
    assert_eq!(finn.client.take(&silk, Party).expect_ok()["status"], "Wolves");
    assert_eq!(iris.client.take(&wine, Party).expect_ok()["status"], "Foxes");
    assert_eq!(aria.client.take(&ogre, Solo).expect_ok()["status"], "Aria");
    assert_eq!(kit.client.take(&moonpetal, Solo).expect_ok()["status"], "Kit");
    joss.client.take(&ogre, Solo).expect_problem(409, "quest_not_available");
    assert_eq!(titles(&log_in(&server, "joss").solo), ["Frostcap", "Rats", "Turnips"]);

    // They return; any member may report for a party.
    log_in(&server, "dara").client.submit(&wyvern).expect_ok();
    for (hunter, quest) in [(&finn, &silk), (&iris, &wine), (&aria, &ogre), (&kit, &moonpetal)] {
        hunter.client.submit(quest).expect_ok();
    }

    let purses: serde_json::Map<_, _> = (guild.master.list("/hunters").iter())
        .map(|hunter| (text(&hunter["name"]).to_owned(), hunter["money_text"].clone()))
        .collect();
    let expected = json!({
        "Aria": "4 gold 65 silver", "Bram": "3 gold 75 silver", "Cass": "3 gold 75 silver", "Dara": "3 gold 75 silver",
        "Edda": "1 gold 33 silver 33 copper", "Finn": "1 gold 33 silver 33 copper", "Gwen": "1 gold 33 silver 33 copper",
        "Hale": "35 silver", "Iris": "35 silver", "Joss": "0 copper", "Kit": "80 copper", "Lark": "0 copper",
    });
    assert_eq!(Value::Object(purses), expected);
    assert_eq!(guild.treasury(), 3 + 1, "what the Dragons and the Wolves could not split");
    guild.assert_balanced();
}
