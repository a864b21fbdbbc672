//! The ranks of hunters and parties, on both sides of every boundary.

use crate::support::*;

#[test]
fn a_hunters_rank_follows_their_power() {
    let guild = Guild::new();
    let hunter = guild.hunter(50);
    let set = |power: i64| guild.master.patch(&hunter.path, json!({"power": power}));

    for (power, rank) in [(21, "C"), (40, "C"), (41, "B"), (60, "B"), (61, "A"), (80, "A"), (81, "S"), (100, "S")] {
        assert_eq!(guild.hunter(power).read("/hunters/me")["rank"], rank, "made with {power}");
        assert_eq!(set(power).expect_ok()["rank"], rank, "changed to {power}");
    }
    for power in [20, 101] {
        guild.master.post("/hunters", json!({"username": "x", "name": "X", "power": power})).expect_invalid(&["power"]);
        set(power).expect_invalid(&["power"]);
    }
}

#[test]
fn a_party_shows_its_rank_and_the_ranks_it_can_take() {
    let guild = Guild::new();
    let table: [(&[i64], &str, &[&str]); 9] = [
        (&[41, 41], "B", &["B"]),
        (&[100, 99], "B", &["B"]),
        (&[100, 100], "A", &["A", "B"]),
        (&[66, 66, 67], "B", &[]),
        (&[66, 67, 67], "A", &["A"]),
        (&[100, 100, 99], "A", &["A"]),
        (&[100, 100, 100], "S", &["S", "A"]),
        (&[75, 75, 75, 74], "A", &[]),
        (&[60, 60, 60, 60, 60], "S", &["S"]),
    ];

    for (powers, rank, eligible) in table {
        let members: Vec<_> = powers.iter().map(|&power| guild.hunter(power)).collect();
        let party = guild.party(&members.iter().collect::<Vec<_>>());
        assert_has(&party.json, json!({"power": powers.iter().sum::<i64>(), "rank": rank, "eligible_ranks": eligible}));
    }
}
