//! Each case calls the store, and lists the scans that its queries must make: an index, and the columns sought by.

use std::fmt::Debug;

use chrono::{DateTime, Utc};

use crate::{
    rules::{
        event::View,
        hunter::Named,
        ids::{GuildId, PartyId, QuestId, UserId},
        progress::{QuestState, TakerKind},
        rulebook::CLASSIC,
        standing::{Contest, LeaderboardOrder},
        suggestion::Sample,
        text::{ExternalId, Username},
    },
    sheet::roster::Mentions,
    store::{
        Db, dealing, event,
        hunter::{self, HunterFilter},
        item,
        ledger::{self, LedgerFilter},
        offer,
        page::{Order, Window},
        party,
        progress::{self, Cue},
        quest,
        quest_list::{self, QuestFilter},
        sheet, standing,
    },
};

const GUILD: GuildId = GuildId(1);
const HUNTER: UserId = UserId(1);
const PARTY: PartyId = PartyId(1);

const PAGE: Window = Window::DEFAULT;

fn ran<T, E: Debug>(query: Result<T, E>) {
    query.unwrap();
}

fn hunters(db: &mut Db, filter: HunterFilter) {
    ran(hunter::list(db, GUILD, &CLASSIC, &filter, PAGE));
}

fn quests(db: &mut Db, filter: QuestFilter) {
    ran(quest_list::list(db, GUILD, &CLASSIC, &filter, PAGE));
}

fn leaders(db: &mut Db, by: LeaderboardOrder, span: Option<(DateTime<Utc>, DateTime<Utc>)>) {
    ran(standing::page(db, GUILD, &CLASSIC, Contest { by, span }, PAGE));
}

fn transfers(db: &mut Db, hunter: Option<UserId>) {
    ran(ledger::list(db, GUILD, LedgerFilter { hunter, ..Default::default() }, Order::Desc, PAGE));
}

fn cue() -> Cue {
    Cue { guild: GUILD, rules: &CLASSIC, quest: QuestId(1), sender: None }
}

fn external_id() -> Option<ExternalId> {
    Some(ExternalId::stored("x"))
}

type Case = (&'static str, fn(&mut Db), &'static str);

pub const CASES: &[Case] = &[
    ("a hunter", |db| ran(hunter::find(db, GUILD, &CLASSIC, HUNTER)), ""),
    ("some hunters", |db| ran(hunter::find_all(db, GUILD, &CLASSIC, &[HUNTER])), ""),
    ("hunters", |db| hunters(db, HunterFilter::default()), ""),
    ("hunters by rank", |db| hunters(db, HunterFilter { rank: Some(CLASSIC.rank_at(3)), ..Default::default() }), ""),
    (
        "hunters by username",
        |db| hunters(db, HunterFilter { username: Some(Username::stored("x")), ..Default::default() }),
        "",
    ),
    ("hunters by external id", |db| hunters(db, HunterFilter { external_id: external_id(), ..Default::default() }), ""),
    ("a player's characters", |db| ran(hunter::characters(db, GUILD, &CLASSIC, HUNTER, PAGE)), ""),
    ("leaders by earnings", |db| leaders(db, LeaderboardOrder::Earnings, None), ""),
    ("leaders by quests", |db| leaders(db, LeaderboardOrder::Quests, None), ""),
    ("leaders by money", |db| leaders(db, LeaderboardOrder::Money, None), ""),
    ("leaders by renown", |db| leaders(db, LeaderboardOrder::Renown, None), ""),
    ("leaders of a period", |db| leaders(db, LeaderboardOrder::Earnings, Some(Default::default())), ""),
    ("a gift", |db| ran(dealing::open(db, GUILD, &CLASSIC, &[HUNTER], &[], &[])), ""),
    ("a bag", |db| ran(item::bag(db, GUILD, HUNTER, 0, None)), ""),
    ("parties", |db| ran(party::list(db, GUILD, &CLASSIC, None, PAGE)), ""),
    ("parties by external id", |db| ran(party::list(db, GUILD, &CLASSIC, external_id().as_ref(), PAGE)), ""),
    ("free hunters", |db| ran(party::free_hunters(db, GUILD, &CLASSIC, Sample::new(CLASSIC.rank_at(3), &CLASSIC))), ""),
    ("a taker", |db| ran(progress::taker(db, GUILD, &CLASSIC, HUNTER)), ""),
    ("a take", |db| ran(progress::with_taker(db, cue(), &Named::Id(HUNTER))), ""),
    ("a submit", |db| ran(progress::with_holders(db, cue())), ""),
    ("overdue quests", |db| ran(progress::overdue(db, 1)), ""),
    ("the board", |db| quests(db, QuestFilter { state: Some(QuestState::Available), ..Default::default() }), ""),
    ("all quests", |db| quests(db, QuestFilter::default()), ""),
    (
        "quests by rank",
        |db| quests(db, QuestFilter { ranks: Some(vec![CLASSIC.rank_at(3)]), ..Default::default() }),
        "",
    ),
    ("quests by external id", |db| quests(db, QuestFilter { external_id: external_id(), ..Default::default() }), ""),
    ("the best paid", |db| ran(quest_list::best_paid(db, GUILD, &CLASSIC, vec![CLASSIC.rank_at(3)], PAGE)), ""),
    ("held quests", |db| ran(quest_list::held(db, GUILD, &CLASSIC, Some(HUNTER), Some(PARTY), Order::Asc, PAGE)), ""),
    ("any held by a hunter", |db| ran(quest::any_held_by(db, GUILD, TakerKind::Hunter, 1)), ""),
    ("any held by a party", |db| ran(quest::any_held_by(db, GUILD, TakerKind::Party, 1)), ""),
    (
        "a hunter's completed quests",
        |db| ran(quest_list::went_on(db, GUILD, &CLASSIC, HUNTER, None, Order::Asc, PAGE)),
        "",
    ),
    (
        "a hunter's latest quests",
        |db| ran(quest_list::went_on(db, GUILD, &CLASSIC, HUNTER, None, Order::Desc, PAGE)),
        "",
    ),
    ("a hunter's offers", |db| ran(offer::list(db, GUILD, &CLASSIC, HUNTER, PAGE)), ""),
    ("a party's completed quests", |db| ran(quest_list::completed_by(db, GUILD, &CLASSIC, PARTY, PAGE)), ""),
    ("the ledger", |db| transfers(db, None), ""),
    ("a hunter's ledger", |db| transfers(db, Some(HUNTER)), ""),
    ("all events", |db| ran(event::list(db, GUILD, View::All, Order::Asc, PAGE)), ""),
    ("a hunter's events", |db| ran(event::list(db, GUILD, View::Public(Some(HUNTER)), Order::Desc, PAGE)), ""),
    // It ends by failing to find this guild's master.
    ("a roster's import", |db| drop(sheet::hunters::load(db, GUILD, &CLASSIC, &Mentions::default())), ""),
    ("a quests' import", |db| ran(sheet::quests::find(db, GUILD, &CLASSIC, &Vec::new())), ""),
    ("its locks", |db| ran(sheet::quests::lock_unchanged(db, GUILD, &[])), ""),
];
