//! The plan cases for repeatable quests, prerequisites, tasks and sign-ups.

use super::cases::{Case, GUILD, HUNTER, PAGE, quests, ran, scope};
use crate::{
    domain::{
        guild::rulebook::CLASSIC,
        people::hunter::HunterKey,
        quest::{state::QuestState, tests::quest as any_quest},
        types::{
            ids::{ItemId, QuestId},
            text::TaskKey,
        },
    },
    store::{
        db::page::Order,
        quest::{
            self, automatic, conditions, counter, host, lifecycle,
            list::{self, QuestFilter},
            progress::{self, ReportKey},
            reminder::{self, Reminder},
            seating, sign_up,
        },
    },
};

const QUEST: QuestId = QuestId(1);

fn wolf() -> TaskKey {
    TaskKey::stored("wolf")
}

pub const CASES: &[Case] = &[
    (
        "a history",
        |db| ran(conditions::history(db, GUILD, &CLASSIC, &[HUNTER], None)),
        "last_completions_pkey(guild_id,hunter_id) last_completions_pkey(guild_id,hunter_id,quest_id) held_by_hunter(guild_id,hunter_id)
        guilds_pkey(id) held_by_party(guild_id,party_id) users_pkey(guild_id,id)",
    ),
    ("conditional quests", |db| ran(conditions::conditional_quests(db, GUILD, &[], PAGE)), "conditional_quests(guild_id)"),
    (
        "recommended conditional quests",
        |db| ran(list::conditional(db, GUILD, &CLASSIC, &[QUEST])),
        "quests_pkey(guild_id,id)",
    ),
    ("counting conditional quests", |db| ran(conditions::count(db, GUILD)), "board_by_reward(category,guild_id)"),
    (
        "a hunter's run",
        |db| ran(conditions::taken_runs(db, &[(GUILD, HunterKey::Id(HUNTER), QUEST)])),
        "held_by_hunter(guild_id,hunter_id) held_by_party(guild_id,party_id) users_pkey(guild_id,id)
        hunter_external_id_taken(external_id,guild_id)",
    ),
    (
        "runs",
        |db| quests(db, QuestFilter { run_of: Some(QUEST), ..Default::default() }),
        "quests_pkey(guild_id,id) runs(guild_id,id,run_of,state)",
    ),
    (
        "completed quests",
        |db| quests(db, QuestFilter { state: Some(QuestState::Completed), order: Order::Desc, ..Default::default() }),
        "completed_quests(completed_at,guild_id,quest_type,rank) guilds_pkey(id) quests_pkey(guild_id,id)",
    ),
    (
        "completed runs",
        |db| quests(db, QuestFilter { state: Some(QuestState::Completed), run_of: Some(QUEST), ..Default::default() }),
        "completed_runs(completed_at,guild_id,run_of)",
    ),
    ("prerequisites' titles", |db| ran(conditions::titles(db, GUILD, &[])), "quests_pkey(guild_id,id)"),
    ("holding prerequisites", |db| ran(conditions::hold(db, GUILD, &[])), "quests_pkey(guild_id,id)"),
    ("chains", |db| ran(conditions::chains(db, GUILD, &[])), "quests_pkey(guild_id,id)"),
    (
        "marking prerequisites",
        |db| ran(conditions::mark_required(db, GUILD, QUEST)),
        "quests_pkey(guild_id,id) users_pkey(guild_id,id)",
    ),
    ("what requires a quest", |db| ran(conditions::requiring(db, GUILD, QUEST)), "unfinished_with_options(guild_id)"),
    ("forgetting a quest", |db| ran(conditions::forget(db, GUILD, QUEST)), "last_completions_of_quest(guild_id,quest_id)"),
    ("what has an item as loot", |db| ran(quest::with_loot(db, GUILD, ItemId(1))), "unfinished_with_options(guild_id)"),
    (
        "a report of progress",
        |db| ran(progress::load(db, &[ReportKey { scope: scope(), sender: None, hunters: &[HUNTER], key: &wolf() }])),
        "company_members_pkey(guild_id,hunter_id) held_by_hunter(guild_id,hunter_id) held_by_party(guild_id,party_id)
        quests_pkey(guild_id,id) users_pkey(guild_id,id) counters_pkey(guild_id,key) tallies_pkey(guild_id,hunter_id,key)",
    ),
    ("a hunter's tallies", |db| ran(counter::tallies(db, GUILD, HUNTER)), "tallies_pkey(guild_id,hunter_id)"),
    (
        "a hunter's totals",
        |db| ran(counter::totals(db, GUILD, HUNTER, None)),
        "tallies_pkey(guild_id,hunter_id) tally_days_pkey(day,guild_id,hunter_id,key)",
    ),
    (
        "the counters that have counted",
        |db| ran(counter::reported(db, GUILD)),
        "counters_pkey(guild_id) tallies_of_counter(guild_id,key)",
    ),
    ("what uses a counter", |db| ran(counter::used_by(db, GUILD, &wolf())), "unfinished_with_options(guild_id)"),
    ("automatic quests", |db| ran(automatic::ids(db, GUILD, None)), "board_by_reward(category,guild_id)"),
    ("their options", |db| ran(automatic::options(db, GUILD)), "board_by_reward(category,guild_id)"),
    ("those that are due", |db| ran(automatic::find(db, GUILD, &CLASSIC, vec![QUEST])), "quests_pkey(guild_id,id)"),
    (
        "a streak",
        |db| ran(automatic::takes(db, GUILD, HUNTER, vec![QUEST], None)),
        "runs_of_hunter(guild_id,hunter_id,run_of)",
    ),
    (
        "a company",
        |db| ran(lifecycle::company(db, GUILD, vec![HUNTER])),
        "heroes_pkey(guild_id,hunter_id) users_pkey(guild_id,id)",
    ),
    (
        "sessions",
        |db| quests(db, QuestFilter { has_seats: Some(true), ..Default::default() }),
        "quests_pkey(guild_id,id) sessions(guild_id,id,session_at,state) sessions(guild_id,session_at,state)",
    ),
    ("sessions that start soon", |db| ran(reminder::due(db, Reminder::HourBefore, 1)), "unannounced_sessions(session_at)"),
    ("sessions in a day", |db| ran(reminder::due(db, Reminder::DayBefore, 1)), "unreminded_sessions(session_at)"),
    ("sessions to seat", |db| ran(seating::due(db, 1)), "unseated_sessions(seating_at)"),
    ("locking one to seat", |db| ran(seating::lock_if_due(db, GUILD, QUEST)), "quests_pkey(guild_id,id)"),
    ("who played when", |db| ran(seating::last_played(db, GUILD)), "sessions(guild_id,state) users_pkey(guild_id,id)"),
    ("hosts", |db| ran(host::find(db, GUILD, [HUNTER].into_iter())), "users_pkey(guild_id,id)"),
    (
        "a player's sign-ups",
        |db| ran(sign_up::of_player(db, GUILD, &CLASSIC, HUNTER, &[QuestState::Available], 1)),
        "characters(guild_id,player_id) quests_pkey(guild_id,id) sign_ups_of_hunter(guild_id,hunter_id)
        sign_ups_pkey(quest_id) users_pkey(guild_id,id)",
    ),
    ("announcing one", |db| ran(reminder::claim(db, Reminder::HourBefore, GUILD, QUEST)), "quests_pkey(guild_id,id)"),
    (
        "a quest's sign-ups",
        |db| ran(sign_up::of(db, GUILD, any_quest(&CLASSIC.rank_at(0)))),
        "parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id) sign_ups_pkey(quest_id) users_pkey(guild_id,id)",
    ),
    (
        "leaving",
        |db| ran(sign_up::remove(db, GUILD, QUEST, Some(HUNTER))),
        "quests_pkey(guild_id,id) sign_ups_pkey(quest_id)",
    ),
    (
        "a hunter's sign-ups",
        |db| ran(list::signed_up(db, GUILD, &CLASSIC, HUNTER, Order::Asc, PAGE)),
        "quests_pkey(guild_id,id) sign_ups_of_hunter(guild_id,hunter_id)",
    ),
    (
        "all of a hunter's sign-ups",
        |db| ran(sign_up::quests_of(db, GUILD, HUNTER)),
        "sign_ups_of_hunter(guild_id,hunter_id)",
    ),
];
