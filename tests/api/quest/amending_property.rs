//! Settling wrongly and then amending equals settling rightly. Each case is played by two casts of hunters, one each way.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::amending::award;
use crate::support::*;

const CASES: u64 = 12;
const CAST: usize = 3;
const PERIODS: [&str; 8] = ["all", "day", "day&ago=1", "day&ago=9", "week", "week&ago=1", "month", "month&ago=1"];

/// A body for `/settle` or `/amend`, about hunters by their place in a cast.
#[derive(Debug)]
struct Ruling {
    went: Vec<usize>,
    reward: i64,
    renown: i64,
    /// Coppers, renown and rope.
    awards: Vec<(usize, [i64; 3])>,
}

impl Ruling {
    fn random(dice: &mut Xoshiro256PlusPlus) -> Self {
        let chosen = dice.random_range(1..1 << CAST);
        let went = Vec::from_iter((0..CAST).filter(|place| chosen >> place & 1 == 1));
        let mut awards =
            Vec::from_iter(went.iter().map(|place| (*place, [900, 250, 4].map(|most| dice.random_range(1..most)))));
        awards.retain(|_| dice.random_bool(0.5));
        Self { went, reward: dice.random_range(5000..20_000), renown: dice.random_range(0..300), awards }
    }

    fn body(&self, cast: &[Hunter], rope: &Resource) -> Value {
        let awards = self.awards.iter().map(|&(place, [coppers, renown, ropes])| {
            award(&cast[place], merged(bundle(coppers, rope, ropes), json!({"renown": renown})))
        });
        json!({
            "hunter_ids": Vec::from_iter(self.went.iter().map(|place| cast[*place].id)), "reward_coppers": self.reward,
            "renown": self.renown, "awards": Vec::from_iter(awards), "result": format!("For {}", self.reward),
        })
    }
}

#[derive(Debug)]
struct Case {
    days_ago: i64,
    /// The heroes' experience beforehand. The quest gives 250, and 1,001 is a new level.
    experience: i64,
    /// An earned award after the session. A large negative one takes a total to 0.
    later: [(i64, i64); CAST],
    /// Experience from an officer, after each of two later quests.
    granted: i64,
}

/// All that the cast has and is credited with, once the session was settled and amended by these rulings in turn.
fn play(guild: &TestGuild, rope: &Resource, case: &Case, rulings: &[Ruling]) -> Value {
    let (master, treasury) = (&guild.master, guild.treasury());
    let cast = [50; CAST].map(|power| guild.hunter(power));
    for (hunter, class) in cast.iter().zip(["archer", "warrior", "mage"]) {
        master.post(&hunter.at("hero"), json!({"class": class, "experience": case.experience})).expect_ok();
    }
    let session = guild.quest_with(Rank::B, json!({"seats": CAST, "loot": loot(rope, 1)}));
    let sequel = guild.simple_quest(json!({"requires": [session.id]}));
    master.settle(&session, rulings[0].body(&cast, rope)).expect_ok();
    move_back(guild, &session, &cast, case.days_ago);
    master.award(&cast.each_ref().map(|hunter| (hunter, coppers(GOLD))), false).expect_ok();
    let later = cast
        .iter()
        .zip(case.later)
        .map(|(hunter, (amount, renown))| (hunter, json!({"amount_coppers": amount, "renown": renown})));
    master.award(&Vec::from_iter(later), true).expect_ok();
    master.award(&cast.each_ref().map(|hunter| (hunter, coppers(17))), true).expect_ok();
    let later_quests = [(); 2].map(|()| {
        let quest = guild.quest_with(Rank::B, json!({"seats": CAST, "renown": 0}));
        master.settle(&quest, hunter_ids(&cast.each_ref())).expect_ok();
        for hunter in &cast {
            master.post(&hunter.at("hero/experience"), json!({"amount": case.granted})).expect_ok();
        }
        quest
    });
    let standings = || PERIODS.map(|period| master.list(&format!("/leaderboard?period={period}")));

    for ruling in &rulings[1..] {
        // The periods are summed first, so that the amendment has totals to bring up to date.
        standings();
        master.amend(&session, ruling.body(&cast, rope)).expect_ok();
    }

    let (standings, settlement) = (standings(), master.read(&session.at("settlement")));
    let later_experience =
        later_quests.map(|it| column(items(&master.read(&it.at("settlement"))["payouts"]), "experience"));
    let figures = cast.each_ref().map(|hunter| {
        let own = |rows: &[Value], id: &str, fields: &str| {
            let row = rows.iter().find(|row| row.pointer(id) == Some(&json!(hunter.id)));
            row.map(|row| Vec::from_iter(fields.split(' ').map(|field| row[field].clone())))
        };
        json!({
            "hunter": own(&[hunter.read("/hunters/me")], "/id", "money_coppers renown power rank"),
            "bag": hunter.list("/hunters/me/items"),
            "hero": hunter.read("/hunters/me/hero")["display"],
            "shares": column(&hunter.list("/hunters/me/quests?state=completed"), "share_coppers"),
            "sequel": hunter.reasons(&sequel, "solo"),
            "standings": standings.each_ref().map(|rows| own(rows, "/hunter/id", "earned_coppers renown quests_completed")),
            "payout": own(items(&settlement["payouts"]), "/hunter_id", "amount_coppers experience renown loot"),
            "award": own(items(&settlement["awards"]), "/hunter_id", "amount_coppers renown loot"),
        })
    });
    json!([
        figures,
        later_experience,
        guild.treasury() - treasury,
        settlement["remainder_coppers"],
        settlement["quest"]["result"]
    ])
}

/// Moves the session, and all that its cast has done so far, into the past.
fn move_back(guild: &TestGuild, session: &Resource, cast: &[Hunter], days: i64) {
    let (quest, span) = (session.id, format!("interval '{} hours'", days * 24));
    let theirs = format!("hunter_id >= {}", cast[0].id);
    guild.database.connect().execute(&format!(
        "UPDATE quests SET taken_at = taken_at - {span}, completed_at = completed_at - {span} WHERE id = {quest};
        UPDATE last_completions SET taken_at = taken_at - {span} WHERE {theirs};
        UPDATE quest_hunters SET completed_at = completed_at - {span} WHERE {theirs};
        UPDATE earned_awards SET as_of = as_of - {span}, ordered_at = ordered_at - {span} WHERE {theirs};
        UPDATE awards SET as_of = as_of - {span} WHERE {theirs};
        UPDATE heroes SET set_at = set_at - {span} WHERE {theirs}"
    ));
}

#[test]
fn settling_wrongly_and_amending_equals_settling_rightly() {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    guild.change_rules(json!({"renown_for_power": Vec::from_iter((1..80).map(|step| step * 100))})).expect_ok();
    let rope = guild.item();

    for seed in 0..CASES {
        let dice = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let case = Case {
            days_ago: [0, 1, 9][dice.random_range(0..3)],
            experience: dice.random_range(500..=1000),
            later: [(); CAST].map(|()| (dice.random_range(-GOLD..2000), dice.random_range(-200..100))),
            granted: dice.random_range(0..900),
        };
        let rulings = Vec::from_iter((0..2 + seed % 2).map(|_| Ruling::random(dice)));

        let amended = play(&guild, &rope, &case, &rulings);

        assert_eq!(amended, play(&guild, &rope, &case, &rulings[rulings.len() - 1..]), "{case:?} {rulings:?}");
    }
    guild.assert_balanced();
}
