use super::*;
use crate::domain::guild::rulebook::CLASSIC;

const ARIA: UserId = UserId(1);
const QUEST: QuestId = QuestId(7);

fn berlin() -> Rulebook {
    Rulebook { time_zone: "Europe/Berlin".into(), ..Rulebook::clone(&CLASSIC) }
}

/// On Wednesday 1 April 2026, two days into summer time.
fn history(state: QuestState, taken_at: &str) -> History {
    history_after(&PastTimeZones::new(), state, taken_at)
}

fn available_again_at(history: &History, repeat: Repeat) -> Option<DateTime<Utc>> {
    history.available_again_at([ARIA].into_iter(), QUEST, repeat)
}

fn history_after(past: &PastTimeZones, state: QuestState, taken_at: &str) -> History {
    let (mut record, taken_at) = (HunterHistory::default(), taken_at.parse().unwrap());
    match state {
        QuestState::Completed => record.completions = [(QUEST, taken_at)].into(),
        state => record.runs.push(HeldRun { of: QUEST, state, taken_at }),
    }
    History::new([(ARIA, record)].into(), "2026-04-01T10:00:00Z".parse().unwrap(), &berlin(), past)
}

#[test]
fn a_take_counts_from_the_first_moment_of_its_period_in_the_guilds_zone() {
    for (repeat, before, first, next) in [
        (Repeat::Day, "2026-03-31T21:59:59.999999Z", "2026-03-31T22:00:00Z", "2026-04-01T22:00:00Z"),
        (Repeat::Week, "2026-03-29T21:59:59.999999Z", "2026-03-29T22:00:00Z", "2026-04-05T22:00:00Z"),
        (Repeat::Month, "2026-03-31T21:59:59.999999Z", "2026-03-31T22:00:00Z", "2026-04-30T22:00:00Z"),
    ] {
        for state in [QuestState::Submitted, QuestState::Completed] {
            assert!(!history(state, before).is_at_repeat_limit(ARIA, QUEST, repeat), "{repeat} {state}");
            assert!(history(state, first).is_at_repeat_limit(ARIA, QUEST, repeat), "{repeat} {state}");
        }
        let rejected_since = history(QuestState::Taken, before);
        assert!(rejected_since.is_at_repeat_limit(ARIA, QUEST, repeat));
        assert_eq!(available_again_at(&rejected_since, repeat), next.parse().ok());
    }
}

#[test]
fn a_turn_lasts_to_the_end_of_its_period_in_every_zone_that_the_guild_has_had_since() {
    // Honolulu's 31 March ends at 10:00 UTC, which is now, and Pago Pago's an hour later.
    for (zone, left_at, taken_at, next) in [
        ("Pacific/Pago_Pago", "2026-03-31T21:00:00Z", "2026-03-31T11:00:00Z", Some("2026-04-01T11:00:00Z")),
        ("Pacific/Pago_Pago", "2026-03-31T21:00:00Z", "2026-03-31T10:59:59Z", None),
        ("Pacific/Pago_Pago", "2026-03-31T21:00:00Z", "2026-03-31T21:00:01Z", None),
        ("Pacific/Honolulu", "2026-03-31T21:00:00Z", "2026-03-31T12:00:00Z", None),
        ("Pacific/Pago_Pago", "2026-04-01T09:00:00Z", "2026-03-31T22:00:00Z", Some("2026-04-01T22:00:00Z")),
    ] {
        let history = history_after(&[(zone.into(), left_at.parse().unwrap())].into(), QuestState::Completed, taken_at);
        let until = history
            .is_at_repeat_limit(ARIA, QUEST, Repeat::Day)
            .then(|| available_again_at(&history, Repeat::Day).unwrap());
        assert_eq!(until, next.map(|next| next.parse().unwrap()), "{zone} {taken_at}");
    }
}

#[test]
fn once_is_for_ever_and_always_waits_only_for_a_taken_run() {
    for (state, always) in [(QuestState::Taken, true), (QuestState::Submitted, false), (QuestState::Completed, false)] {
        let history = history(state, "2001-01-01T00:00:00Z");
        assert!(history.is_at_repeat_limit(ARIA, QUEST, Repeat::Once));
        assert!(!history.is_at_repeat_limit(ARIA, QuestId(8), Repeat::Once));
        assert!(!history.is_at_repeat_limit(UserId(2), QUEST, Repeat::Once));
        assert_eq!(history.is_at_repeat_limit(ARIA, QUEST, Repeat::Always), always);
        assert_eq!(history.has_completed(ARIA, QUEST), state == QuestState::Completed);
        assert_eq!([Repeat::Once, Repeat::Always].map(|repeat| available_again_at(&history, repeat)), [None, None]);
    }
}

#[test]
fn a_circle_is_blamed_on_the_prerequisite_that_closes_it() {
    type Edges = &'static [(i64, &'static [i64])];
    let table: [(Edges, _); 5] = [
        (&[(1, &[1])], Some(0)),
        (&[(1, &[2, 3]), (3, &[4]), (4, &[2, 1])], Some(1)),
        (&[(1, &[2, 3]), (2, &[4]), (3, &[4])], None),
        (&[(1, &[2]), (2, &[3]), (3, &[2])], None),
        (&[], None),
    ];
    for (edges, place) in table {
        let requires =
            edges.iter().map(|(quest, others)| (QuestId(*quest), others.iter().map(|id| QuestId(*id)).collect()));
        assert_eq!(circle_through(QuestId(1), &requires.collect()), place, "{edges:?}");
    }
}
