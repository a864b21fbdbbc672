//! Each case calls the store, and lists the scans that its queries must make: an index, and the columns sought by.

use std::fmt::Debug;

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        economy::leaderboard::{Leaderboard, LeaderboardOrder},
        event::{EventTypes, View},
        guild::rulebook::CLASSIC,
        people::hunter::HunterKey,
        quest::{
            party_suggestion::Sample,
            state::{QuestState, TakerKind},
        },
        types::{
            ids::{GuildId, PartyId, QuestId, UserId},
            text::{ExternalId, TaskKey, Username},
        },
    },
    spreadsheet::hunters::Mentions,
    store::{
        Db,
        auth::throttle,
        db::page::{Order, Window},
        economy::{
            award, item, leaderboard,
            ledger::{self, LedgerFilter},
            period_totals, transfers,
        },
        event::{self, retention},
        notification,
        people::{
            hunter::{self, HunterFilter},
            offer, party, status, suspension,
        },
        quest::{
            self,
            lifecycle::{self, QuestKey},
            list::{self, QuestFilter},
        },
        scope::Scope,
        spreadsheet,
    },
};

pub const GUILD: GuildId = GuildId(1);
pub const HUNTER: UserId = UserId(1);
const PARTY: PartyId = PartyId(1);

pub const PAGE: Window = Window::DEFAULT;

pub fn scope() -> Scope<'static> {
    Scope { guild: GUILD, rules: &CLASSIC }
}

pub fn ran<T, E: Debug>(query: Result<T, E>) {
    query.unwrap();
}

fn hunters(db: &mut Db, filter: HunterFilter) {
    ran(hunter::list(db, GUILD, &CLASSIC, &filter, PAGE));
}

pub fn quests(db: &mut Db, filter: QuestFilter) {
    ran(list::list(db, GUILD, &CLASSIC, &filter, PAGE));
}

fn leaders(db: &mut Db, by: LeaderboardOrder, span: Option<(DateTime<Utc>, DateTime<Utc>)>) {
    ran(leaderboard::page(db, GUILD, &CLASSIC, Leaderboard { by, counter: None, span }, PAGE));
}

fn transfers(db: &mut Db, hunter: Option<UserId>) {
    ran(ledger::list(db, GUILD, LedgerFilter { hunter, ..Default::default() }, Order::Desc, PAGE));
}

const QUEST_KEY: QuestKey = QuestKey { quest: QuestId(1), sender: None };

fn external_id() -> Option<ExternalId> {
    Some(ExternalId::stored("x"))
}

pub type Case = (&'static str, fn(&mut Db), &'static str);

pub const CASES: &[Case] = &[
    (
        "a hunter",
        |db| ran(hunter::find(db, GUILD, &CLASSIC, HUNTER)),
        "hunter_external_id_taken(external_id,guild_id) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id)
        users_pkey(guild_id,id)",
    ),
    (
        "some hunters",
        |db| ran(hunter::find_all(db, GUILD, &CLASSIC, &[HUNTER])),
        "parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id) users_pkey(guild_id,id)",
    ),
    (
        "hunters",
        |db| hunters(db, HunterFilter::default()),
        "parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id) users_pkey(guild_id,id)",
    ),
    (
        "hunters by rank",
        |db| hunters(db, HunterFilter { rank: Some(CLASSIC.rank_at(3)), ..Default::default() }),
        "hunters_by_filter(guild_id,id,party_id,rank) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id)",
    ),
    (
        "whether a word is rare among hunters",
        |db| ran(hunter::search::is_rare(db, GUILD, "%word%", PAGE)),
        "hunter_search_pkey(guild_id,hunter_id)",
    ),
    (
        "hunters by a rare word",
        |db| ran(hunter::by_trigrams(db, GUILD, &CLASSIC, &HunterFilter::default(), "%word%", PAGE)),
        "hunters_by_trigrams(keys) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id) users_pkey(guild_id,id)",
    ),
    (
        "hunters by username",
        |db| hunters(db, HunterFilter { username: Some(Username::stored("x")), ..Default::default() }),
        "parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id) username_taken(guild_id,username_key)",
    ),
    (
        "hunters by external id",
        |db| hunters(db, HunterFilter { external_id: external_id(), ..Default::default() }),
        "hunter_external_id_taken(external_id,guild_id) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id)
        users_pkey(guild_id,id)",
    ),
    (
        "the characters of suspended players",
        |db| ran(suspension::suspend_characters(db, GUILD)),
        "characters(player_id) unlisted_hunters(guild_id)",
    ),
    ("ending a hunter's sign-ins", |db| ran(suspension::end_sign_ins(db, GUILD, HUNTER)), "sign_ins_of_user(user_id)"),
    (
        "a player's characters",
        |db| ran(hunter::characters(db, GUILD, &CLASSIC, HUNTER, PAGE)),
        "characters(guild_id,id,player_id) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id)",
    ),
    (
        "leaders by earnings",
        |db| leaders(db, LeaderboardOrder::Earnings, None),
        "leaders_by_earnings(earned,guild_id) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id)
        users_pkey(guild_id,id)",
    ),
    (
        "leaders by quests",
        |db| leaders(db, LeaderboardOrder::Quests, None),
        "leaders_by_quests(guild_id,quests_completed) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id)
        users_pkey(guild_id,id)",
    ),
    (
        "leaders by money",
        |db| leaders(db, LeaderboardOrder::Money, None),
        "leaders_by_money(balance,guild_id) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id)
        users_pkey(guild_id,id)",
    ),
    (
        "leaders by renown",
        |db| leaders(db, LeaderboardOrder::Renown, None),
        "leaders_by_renown(guild_id,renown) parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id)
        users_pkey(guild_id,id)",
    ),
    (
        "leaders of a period",
        |db| leaders(db, LeaderboardOrder::Earnings, Some(Default::default())),
        "parties_pkey(guild_id,id) period_by_score(period_id,score) purses_pkey(guild_id,hunter_id)
        summed_periods_pkey(ends_at,guild_id,ordered_by,starts_at) users_pkey(guild_id,id)",
    ),
    (
        "a hunter's place in a period",
        |db| {
            let board = Leaderboard { by: LeaderboardOrder::Quests, counter: None, span: Some(Default::default()) };
            ran(leaderboard::around(db, GUILD, board, HUNTER, 1));
        },
        "period_by_score(period_id,score) period_totals_pkey(guild_id,hunter_id,period_id)
        summed_periods_pkey(ends_at,guild_id,ordered_by,starts_at) users_pkey(guild_id,id)",
    ),
    (
        "a counter's leaders of a period",
        |db| {
            let counter = Some((&TaskKey::stored("wolf"), Some(Default::default())));
            let board = Leaderboard { by: LeaderboardOrder::Counter, counter, span: Some(Default::default()) };
            ran(leaderboard::page(db, GUILD, &CLASSIC, board, PAGE));
        },
        "parties_pkey(guild_id,id) period_totals_pkey(guild_id,hunter_id,period_id) purses_pkey(guild_id,hunter_id)
        summed_periods_pkey(ends_at,guild_id,ordered_by,starts_at) tallies_of_counter(guild_id,key)
        tally_days_of_counter(day,guild_id,key) users_pkey(guild_id,id)",
    ),
    (
        "summing a period",
        |db| ran(period_totals::catch_up(db, GUILD, LeaderboardOrder::Earnings, Default::default())),
        "period_totals(ctid) awards_by_hunter(as_of,guild_id,hunter_id) awards_by_time(as_of,guild_id)
        completions(guild_id,submitted_at) new_awards(guild_id,transaction_id) new_completions(guild_id,transaction_id)
        period_by_score(period_id) completions_by_hunter(guild_id,hunter_id,submitted_at)
        summed_periods_pkey(ends_at,guild_id,ordered_by,starts_at) summed_periods_pkey(guild_id)",
    ),
    (
        "a gift",
        |db| ran(transfers::open(db, GUILD, &CLASSIC, &[HUNTER], &[], &[])),
        "gear_pkey(guild_id,hunter_id) holdings_pkey(guild_id,hunter_id) items_pkey(guild_id,id)
        parties_pkey(guild_id,id) purses_pkey(guild_id,hunter_id) users_pkey(guild_id,id)",
    ),
    (
        "a bag",
        |db| ran(item::bag(db, GUILD, HUNTER, 0, None)),
        "holdings_pkey(guild_id,hunter_id) items_pkey(guild_id,id)",
    ),
    (
        "parties",
        |db| ran(party::list(db, GUILD, &CLASSIC, None, PAGE)),
        "parties_pkey(guild_id,id) party_members(party_id)",
    ),
    (
        "parties by external id",
        |db| ran(party::list(db, GUILD, &CLASSIC, external_id().as_ref(), PAGE)),
        "party_external_id_taken(external_id,guild_id) party_members(party_id)",
    ),
    (
        "free hunters",
        |db| ran(party::free_hunters(db, GUILD, &CLASSIC, Sample::new(&CLASSIC.rank_at(3), &CLASSIC))),
        "free_hunters(guild_id,power)",
    ),
    (
        "a candidate",
        |db| ran(lifecycle::load_candidates(db, GUILD, &CLASSIC, &[HUNTER])),
        "conditional_quests(guild_id) board_by_reward(category,guild_id,tier) guilds_pkey(id) held_by_hunter(guild_id,hunter_id)
        held_by_party(guild_id,party_id) parties_pkey(guild_id,id) party_members(guild_id,party_id) users_pkey(guild_id,id)",
    ),
    (
        "a take",
        |db| ran(lifecycle::load_with_candidates(db, &[(scope(), QUEST_KEY, HunterKey::Id(HUNTER))])),
        "held_by_hunter(guild_id,hunter_id) held_by_party(guild_id,party_id) hunter_external_id_taken(external_id,guild_id)
        parties_pkey(guild_id,id) party_members(guild_id,party_id) quests_pkey(guild_id,id)
        users_pkey(guild_id,id)",
    ),
    (
        "a submit",
        |db| ran(lifecycle::load_with_participants(db, &[(scope(), QUEST_KEY)])),
        "heroes_pkey(guild_id,hunter_id) parties_pkey(guild_id,id) party_members(guild_id,party_id) quests_pkey(guild_id,id)
        users_pkey(guild_id,id)",
    ),
    ("overdue quests", |db| ran(crate::store::quest::expiry::overdue(db, 1)), "deadlines(due_at,guild_id)"),
    ("overdue quests that block a request", |db| ran(crate::store::quest::expiry::blocking(db, GUILD, &vec![1], false)), "deadlines(due_at,guild_id)"),
    (
        "the board",
        |db| quests(db, QuestFilter { state: Some(QuestState::Available), ..Default::default() }),
        "board(guild_id,id)",
    ),
    ("all quests", |db| quests(db, QuestFilter::default()), "quests_pkey(guild_id,id)"),
    (
        "quests by rank",
        |db| quests(db, QuestFilter { ranks: Some(vec![CLASSIC.rank_at(3)]), ..Default::default() }),
        "guilds_pkey(id) quests_by_filter(guild_id,id,quest_type,rank,state) quests_pkey(guild_id,id)",
    ),
    (
        "quests by external id",
        |db| quests(db, QuestFilter { external_id: external_id(), ..Default::default() }),
        "quest_external_id_taken(external_id,guild_id)",
    ),
    (
        "the best paid",
        |db| ran(list::best_paid(db, GUILD, &CLASSIC, &[CLASSIC.rank_at(3)], PAGE)),
        "board_by_reward(category,guild_id,reward,tier)",
    ),
    (
        "held quests",
        |db| ran(list::held(db, GUILD, &CLASSIC, Some(HUNTER), Some(PARTY), Order::Asc, PAGE)),
        "company_members_pkey(guild_id,hunter_id,quest_id) held_by_hunter(guild_id,hunter_id,id)
        held_by_party(guild_id,id,party_id) quests_pkey(guild_id,id)",
    ),
    (
        "any held by a hunter",
        |db| ran(quest::any_held_by(db, GUILD, TakerKind::Hunter, 1)),
        "company_members_pkey(guild_id,hunter_id) held_by_hunter(guild_id,hunter_id)",
    ),
    (
        "any held by a party",
        |db| ran(quest::any_held_by(db, GUILD, TakerKind::Party, 1)),
        "held_by_party(guild_id,party_id)",
    ),
    (
        "a hunter's completed quests",
        |db| ran(list::completed_by_hunter(db, GUILD, &CLASSIC, HUNTER, None, Order::Asc, PAGE)),
        "quests_by_completion(completed_at,guild_id,hunter_id) quests_pkey(guild_id,id)",
    ),
    (
        "a hunter's latest quests",
        |db| ran(list::completed_by_hunter(db, GUILD, &CLASSIC, HUNTER, None, Order::Desc, PAGE)),
        "quests_by_completion(completed_at,guild_id,hunter_id) quests_pkey(guild_id,id)",
    ),
    (
        "a hunter's offers",
        |db| ran(offer::list(db, GUILD, &CLASSIC, HUNTER, PAGE)),
        "offers_received(guild_id,id,to_id) offers_sent(from_id,guild_id,id) parties_pkey(guild_id,id)
        purses_pkey(guild_id,hunter_id) users_pkey(guild_id,id)",
    ),
    (
        "void party offers",
        |db| ran(offer::void_party_offers(db, GUILD)),
        "offers_of_guild(guild_id,kind) party_name_taken(guild_id,name_key) users_pkey(guild_id,id)",
    ),
    (
        "the open proposals",
        |db| ran(quest::proposal::list(db, GUILD, Default::default(), PAGE)),
        "interests_pkey(guild_id,proposal_id) proposals_by_state(guild_id,id,state) users_pkey(guild_id,id)",
    ),
    (
        "a player's open proposals",
        |db| ran(quest::proposal::count_open(db, GUILD, &vec![HUNTER])),
        "proposals_by_proposer(proposer_id)",
    ),
    ("trades of an item", |db| ran(offer::trading_item(db, GUILD, 1.into())), "offers_of_guild(guild_id,kind)"),
    ("parties at their limit", |db| ran(party::holding_at_least(db, GUILD, vec![PARTY], 1)), "held_by_party(guild_id,party_id)"),
    (
        "a party's completed quests",
        |db| ran(list::completed_by_party(db, GUILD, &CLASSIC, PARTY, PAGE)),
        "completed_by_party(completed_at,guild_id,taker_id)",
    ),
    ("the ledger", |db| transfers(db, None), "ledger_pkey(guild_id,id)"),
    (
        "a hunter's ledger",
        |db| transfers(db, Some(HUNTER)),
        "entries_of_hunter(guild_id,hunter_id,id) entries_of_payee(guild_id,id,payee_id)",
    ),
    (
        "all events",
        |db| ran(event::list(db, GUILD, View::All, &EventTypes::default(), Order::Asc, PAGE)),
        "events_of_guild(guild_id)",
    ),
    (
        "events of a type",
        |db| ran(event::list(db, GUILD, View::All, &EventTypes::stored(["quest.*"]), Order::Asc, PAGE)),
        "events_of_guild(guild_id)",
    ),
    (
        "webhooks that are behind",
        |db| ran(crate::store::webhook::behind(db)),
        "events_of_guild(guild_id) webhooks_pkey()",
    ),
    ("the names that a newcomer cannot take", |db| ran(status::staff_names(db, GUILD)), "officers(guild_id) one_master(guild_id)"),
    (
        "notifications",
        |db| {
            let inbox = notification::Inbox { guild: GUILD, hunters: vec![HUNTER], permissions: Vec::new(), reader: 1 };
            ran(notification::hunters_of(db, GUILD, HUNTER, HUNTER));
            ran(notification::list(db, &inbox, PAGE));
            ran(notification::count_unread(db, &inbox));
            ran(notification::mark_read(db, &inbox, 1));
            ran(notification::names(db, GUILD, vec![HUNTER]));
        },
        "characters(guild_id,player_id) notification_cursors_pkey(guild_id,reader,recipient)
        notifications_pkey(guild_id,id,recipient) offers_pkey(guild_id,id) passing_notifications(guild_id,quest_id)
        proposals_pkey(guild_id,id)
        quests_pkey(guild_id,id) sign_ups_of_hunter(guild_id,hunter_id,quest_id) users_pkey(guild_id,id)",
    ),
    ("the last event", |db| ran(event::head(db)), "pruned_events_by_position() events_pkey()"),
    ("a guild's pruned events", |db| ran(retention::pruned_through(db, GUILD)), "pruned_events_pkey(guild_id)"),
    (
        "an address's failed logins",
        |db| ran(throttle::seconds_blocked(db, throttle::Failures::OfClient(b""), 1)),
        "login_failures_of_client(client,failed_at)",
    ),
    (
        "a hunter's events",
        |db| ran(event::list(db, GUILD, View::Public(Some(HUNTER)), &EventTypes::default(), Order::Desc, PAGE)),
        "events_of_audience(audience,guild_id) event_readers_pkey(guild_id,hunter_id)
        events_of_second_audience(guild_id,second_audience) events_pkey()",
    ),
    (
        "the events about a hunter",
        |db| ran(event::of_hunter::list(db, GUILD, (HUNTER, View::All), &EventTypes::default(), Order::Desc, PAGE)),
        "events_of_audience(audience,guild_id) event_readers_pkey(guild_id,hunter_id)
        events_of_second_audience(guild_id,second_audience) events_pkey()",
    ),
    ("awards", |db| ran(award::list(db, GUILD, None, PAGE)), "awards_pkey(guild_id,id)"),
    ("a hunter's awards", |db| ran(award::list(db, GUILD, Some(HUNTER), PAGE)), "awards_of_hunter(guild_id,hunter_id,id)"),
    ("a quest's awards", |db| ran(award::of_quest(db, GUILD, QuestId(1))), "awards_of_quest(guild_id,quest_id)"),
    (
        "a hunter's earnings",
        |db| ran(award::split_earnings(db, GUILD, HUNTER, Default::default())),
        "awards_by_hunter(guild_id,hunter_id) completions_by_hunter(guild_id,hunter_id)",
    ),
    // It ends by failing to find this guild's master.
    (
        "a roster's import",
        |db| drop(spreadsheet::hunters::load(db, GUILD, &CLASSIC, &Mentions::default())),
        "characters(guild_id,player_id) held_by_party(guild_id,party_id) hunter_external_id_taken(external_id,guild_id)
        former_keys_pkey(guild_id,key,kind)
        one_master(guild_id) parties_pkey(guild_id,id) party_external_id_taken(external_id,guild_id)
        party_members(guild_id,party_id) party_name_taken(guild_id,name_key) username_taken(guild_id,username_key)
        users_pkey(guild_id,id)",
    ),
    ("its purses", |db| ran(spreadsheet::hunters::lock_purses(db, GUILD, &Vec::new())), "purses_pkey(guild_id,hunter_id)"),
    (
        "a roster's export",
        |db| ran(spreadsheet::hunters::for_export(db, GUILD, Vec::new())),
        "holdings_pkey(guild_id,hunter_id) items_pkey(guild_id,id) parties_pkey(guild_id,id) users_pkey(guild_id,id)",
    ),
    (
        "an items' import",
        |db| ran(spreadsheet::items::mentioned(db, GUILD, &Default::default())),
        "item_external_id_taken(external_id,guild_id) item_name_taken(guild_id,name_key)",
    ),
    (
        "a quests' import",
        |db| ran(spreadsheet::quests::find(db, GUILD, &CLASSIC, &Vec::new())),
        "quest_external_id_taken(external_id,guild_id)",
    ),
    ("its chains", |db| ran(spreadsheet::quests::ids_of(db, GUILD, Vec::new())), "quest_external_id_taken(external_id,guild_id)"),
    ("a quests' export", |db| ran(spreadsheet::quests::for_export(db, GUILD, Vec::new())), "quests_pkey(guild_id,id)"),
    ("its locks", |db| ran(spreadsheet::quests::lock_unchanged(db, GUILD, &[])), "quests_pkey(guild_id,id)"),
];
