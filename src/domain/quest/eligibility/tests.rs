use chrono::{DateTime, TimeDelta};
use proptest::prelude::*;

use super::*;
use crate::domain::{
    guild::rulebook::{
        CLASSIC, Preset,
        tests::{any_rules, classic_ranks},
    },
    property_config,
    quest::{
        history::{HeldRun, HunterHistory, PastTimeZones},
        options::{Prerequisites, QuestOptions},
        tests::quest,
    },
    types::value::Word,
};

fn candidate(rules: &Rules, power: i64, party: Option<&[i64]>) -> Candidate {
    let name = Name::stored("Aria");
    let member = |(id, &power)| PartyMember {
        id: UserId(id),
        version: Version(1),
        name: Name::stored(&format!("Hunter {power}")),
        power,
        external_id: None,
    };
    let party = party.map(|powers| CandidateParty {
        id: PartyId(1),
        version: Version(1),
        name: name.clone(),
        external_id: None,
        members: (1..).zip(powers).map(member).collect(),
        quests_held: 0,
    });
    Candidate {
        id: UserId(1),
        version: Version(1),
        name,
        power,
        solo_quests: Vec::new(),
        party,
        retired: false,
        suspended: false,
        pending: false,
        player: None,
        external_id: None,
        history: History::default(),
        rules: rules.clone(),
        is_addressed: true,
    }
}

#[test]
fn each_requirement_holds_on_both_sides_of_its_boundary() {
    let [c, b, a, s] = classic_ranks();
    for (rank, power, hunters) in [(s, 300, 5), (a, 200, 3), (b, 80, 2), (c, 30, 1)] {
        let codes = |hunters: usize, power| -> Vec<_> {
            let powers = [vec![power], vec![0; hunters - 1]].concat();
            let reasons = candidate(&CLASSIC, 0, Some(&powers)).reasons_against(&quest(&rank), Mode::Party);
            reasons.iter().map(|reason| reason.code).collect()
        };
        assert_eq!(codes(hunters, power), []);
        assert_eq!(codes(hunters, power - 1), [Code::PowerTooLow]);
        assert_eq!(codes(hunters + 1, power), [Code::TooManyHunters]);
        assert_eq!(codes(hunters + 1, power - 1), [Code::TooManyHunters, Code::PowerTooLow]);
    }
}

#[test]
fn a_refusal_gives_the_numbers() {
    let aria = candidate(&CLASSIC, 79, Some(&[60, 60, 65]));
    let solo = aria.take(&quest(&CLASSIC.rank_at(1)), Mode::Solo).unwrap_err();
    assert_eq!(solo.detail, "A rank B quest needs 80 power; you have 79.");
    assert_eq!(
        aria.recommended_ranks(Mode::Party, &[]).unwrap_err().detail,
        "No quest is within reach of your party of 3. A rank A quest needs 200 power; your party has 185."
    );
}

#[test]
fn a_refusal_names_who_is_short_in_the_guilds_words() {
    let rules = Rules::new(1, Preset::Tabletop.rulebook());
    let (quest, aria) =
        (quest(&rules.rank_at(1)), Candidate { is_addressed: false, ..candidate(&rules, 4, Some(&[4, 5, 3])) });
    let [solo, party] = [Mode::Solo, Mode::Party].map(|mode| aria.take(&quest, mode).unwrap_err().detail);
    assert_eq!(solo, "A Tier 2 quest needs level 5; Aria has 4.");
    assert_eq!(party, "A Tier 2 quest needs level 5 of each hunter; Hunter 4 has 4, Hunter 3 has 3.");
    assert!(candidate(&rules, 5, Some(&[5, 5])).take(&quest, Mode::Party).is_ok());
}

proptest! {
    #![proptest_config(property_config())]

    #[test]
    fn a_quest_is_recommended_exactly_when_it_can_be_taken(
        rules in prop_oneof![1 => Just(CLASSIC.clone()), 3 => any_rules()],
        power in 0..=100_i64,
        held in 0..=3_usize,
        retired in prop::bool::weighted(0.1),
        pending in prop::bool::weighted(0.1),
        party in proptest::option::of(proptest::collection::vec(0..=100_i64, 2..=8)),
    ) {
        let candidate = Candidate { solo_quests: vec![QuestState::Taken; held], retired, pending, ..candidate(&rules, power, party.as_deref()) };
        let earlier = classic_ranks();
        for &mode in Mode::ALL {
            let recommended = candidate.recommended_ranks(mode, &earlier).unwrap_or_default();
            let team = if mode == Mode::Solo { Some(vec![power]) } else { party.clone() };
            for rank in rules.all_ranks().chain(earlier.clone()) {
                let by_the_book = team.as_ref().is_some_and(|powers| {
                    !retired && !pending && powers.iter().sum::<i64>() >= rank.min_power
                        && powers.iter().all(|power| *power >= rank.min_power_each)
                        && count(powers) <= rank.max_hunters
                        && (mode == Mode::Party || count(&candidate.solo_quests) < rules.max_solo_quests)
                });
                prop_assert_eq!(recommended.contains(&rank), by_the_book);
                prop_assert_eq!(candidate.take(&quest(&rank), mode).is_ok(), by_the_book);
            }
        }
    }

    /// For each of two hunters: whether they completed each of two other quests, and their latest run of this one, as
    /// its state and how many days ago it was taken. Today is Wednesday the 21st.
    #[test]
    fn a_conditional_quest_is_recommended_exactly_when_it_can_be_taken(
        repeat in proptest::option::of(proptest::sample::select(Repeat::ALL)),
        requires in proptest::sample::subsequence(vec![QuestId(2), QuestId(3)], 0..=2),
        pasts in prop::array::uniform2((
            prop::array::uniform2(prop::bool::weighted(0.8)),
            proptest::option::of((
                proptest::sample::select(&QuestState::ALL[1..4]),
                proptest::sample::select(vec![0_i64, 1, 2, 3, 20, 21]),
            )),
        )),
    ) {
        let now = DateTime::UNIX_EPOCH + TimeDelta::days(20);
        let mut quest = quest(&CLASSIC.rank_at(1));
        quest.definition.terms.options = QuestOptions { repeat, requires: Prerequisites::new(requires.clone()).unwrap(), ..QuestOptions::default() };
        let records = (1..).map(UserId).zip(pasts).map(|(hunter, (completed, run))| {
            let others = [QuestId(2), QuestId(3)].into_iter().zip(completed).filter(|(_, is_completed)| *is_completed);
            let mut record = HunterHistory { completions: others.map(|(other, _)| (other, now)).collect(), ..HunterHistory::default() };
            match run.map(|(state, days)| (state, now - TimeDelta::days(days))) {
                Some((QuestState::Completed, taken_at)) => record.completions.extend([(quest.id, taken_at)]),
                held => record.runs.extend(held.map(|(state, taken_at)| HeldRun { of: quest.id, state, taken_at })),
            }
            (hunter, record)
        });
        let candidate = Candidate { history: History::new(records.collect(), now, &CLASSIC, &PastTimeZones::new()), ..candidate(&CLASSIC, 90, Some(&[90, 90])) };
        let conditional = ConditionalQuest { id: quest.id, rank: quest.rank().clone(), reward: quest.reward(), repeat, requires: requires.clone() };

        for (mode, going) in [(Mode::Solo, &pasts[..1]), (Mode::Party, &pasts[..])] {
            let by_the_book = going.iter().all(|([second, third], run)| {
                let is_at_repeat_limit = repeat.zip(*run).is_some_and(|(repeat, (state, days))| state == QuestState::Taken || match repeat {
                    Repeat::Once => true,
                    Repeat::Day => days == 0,
                    Repeat::Week => days <= 2,
                    Repeat::Month => days <= 20,
                    Repeat::Always => false,
                });
                !is_at_repeat_limit && requires.iter().all(|other| if other.0 == 2 { *second } else { *third })
            });
            let ranks = candidate.recommended_ranks(mode, &[]).unwrap();
            prop_assert_eq!(candidate.recommended_among(mode, &ranks, std::slice::from_ref(&conditional)).count() == 1, by_the_book);
            prop_assert_eq!(candidate.reasons_against(&quest, mode).is_empty(), by_the_book);
            prop_assert_eq!(candidate.take(&quest, mode).is_ok(), by_the_book);
        }
    }
}
