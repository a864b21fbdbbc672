//! Lists of quests. Each reads about a page of rows from an index, however large the guild and however rare the rows.

mod completed;
mod recommended;
mod search;

use std::collections::BTreeSet;

use chrono::Utc;
use diesel::prelude::*;

pub use self::completed::{completed_by_hunter, completed_by_party};
pub use self::recommended::{best_paid, conditional};
use super::{AvailableRow, QuestRow, UNDATED, into_quests, session_at, window::OnlyOpen};
use crate::{
    domain::{
        guild::rulebook::{Rank, Rules},
        quest::{Quest, objective::QuestType, state::QuestState},
        types::{
            ids::{GuildId, PartyId, QuestId, UserId},
            normalize::searchable,
            text::ExternalId,
            value::{Word, word_enum},
        },
    },
    store::{
        Db, Result,
        db::{
            expression::{plus_zero, strpos},
            page::{Key, Order, Page, Window},
            statement::{columns, rows},
        },
        schema::quests,
    },
};

fn by_id(window: Window, quests: Vec<Quest>) -> Page<Quest> {
    window.page(quests, |quest| Key::id(quest.id.0))
}

fn start_key(quest: &Quest) -> Key {
    Key { score: session_at(quest.options()).unwrap_or_default(), id: quest.id.0 }
}

word_enum! {
    /// Whether a session's start has passed. One without a date is upcoming.
    Timing { Upcoming = "upcoming", Past = "past" }
}

/// A field that is `None` or empty matches every quest.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct QuestFilter {
    pub state: Option<QuestState>,
    /// Matched by key, in any edition.
    pub ranks: Option<Vec<Rank>>,
    /// Left out although their key is among `ranks`.
    pub except: Vec<Rank>,
    pub quest_type: Option<QuestType>,
    /// Part of the title, the target or the destination.
    pub search: String,
    pub order: Order,
    pub external_id: Option<ExternalId>,
    /// Whether they have seats. If so, they come in the order of their starts.
    pub has_seats: Option<bool>,
    /// Only with `has_seats`, as is `hosts`.
    pub when: Option<Timing>,
    pub hosts: Option<Vec<UserId>>,
    pub run_of: Option<QuestId>,
    pub without_runs: bool,
    /// Leaves out what its window hides. Only for available quests and sessions.
    pub only_open: bool,
    /// A hunter whose own sessions are listed in spite of that.
    pub viewer: Option<UserId>,
}

impl QuestFilter {
    /// The first and the last `session_at` that it allows.
    fn starts(&self) -> (i64, i64) {
        let now = Utc::now().timestamp_micros();
        match self.when {
            None => (0, UNDATED),
            Some(Timing::Upcoming) => (now + 1, UNDATED),
            Some(Timing::Past) => (0, now),
        }
    }

    fn rank_keys(&self) -> Option<Vec<&str>> {
        self.ranks.as_ref().map(|ranks| Vec::from_iter(BTreeSet::from_iter(ranks.iter().map(Rank::key))))
    }
}

fn wanted<T: Word>(choice: Option<T>) -> Vec<T> {
    choice.map_or_else(|| T::ALL.to_vec(), |one| vec![one])
}

const BOARD: &str = "
    SELECT :available_columns
    FROM quests
    WHERE guild_id = :guild AND state = 'available' AND id + 0 > :after AND :is_open
        AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
    ORDER BY id + 0 LIMIT :rows";

pub fn list(db: &mut Db, guild: GuildId, rules: &Rules, filter: &QuestFilter, window: Window) -> Result<Page<Quest>> {
    if filter.without_runs && filter.run_of.is_some() {
        return Ok(by_id(window, Vec::new()));
    }
    if filter.state == Some(QuestState::Completed) && filter.has_seats != Some(true) && filter.external_id.is_none() {
        return completed::matching(db, guild, rules, filter, window);
    }
    let search = searchable(&filter.search);
    let states = wanted(filter.state);
    let types = wanted(filter.quest_type);
    let ranks = filter.rank_keys();
    let (after, before) = window.between(filter.order);
    let (earliest, latest) = filter.starts();
    let matching = quests::table
        .filter(quests::guild_id.eq(guild.0))
        .filter(strpos(quests::title_key, &search).gt(0).or(strpos(quests::search_key, &search).gt(0)));
    let is_simple = filter.has_seats.is_none() && filter.run_of.is_none() && !filter.without_runs;
    let quests = match (&filter.external_id, filter.state, &filter.ranks, filter.quest_type) {
        (None, Some(QuestState::Available), None, None) if is_simple && filter.order == Order::Asc => {
            let found = match search::quickly(db, guild, &search, filter.only_open, window)? {
                Some(found) => found,
                None => rows::<AvailableRow>(
                    db,
                    BOARD,
                    &[
                        ("available_columns", &columns::<AvailableRow>()),
                        ("guild", &guild),
                        ("search", &search),
                        ("is_open", &OnlyOpen(filter.only_open)),
                        ("after", &after),
                        ("rows", &window.rows()),
                    ],
                )?,
            };
            into_quests(found, db, guild, rules)?
        }
        (None, None, None, None) if is_simple && !filter.only_open => {
            let page =
                matching.filter(quests::id.gt(after).and(quests::id.lt(before))).limit(window.rows()).into_boxed();
            let page = if filter.order == Order::Asc { page.order(quests::id) } else { page.order(quests::id.desc()) };
            into_quests(page.select(QuestRow::as_select()).load(db)?, db, guild, rules)?
        }
        (Some(external_id), ..) => {
            let only = matching.filter(quests::external_id.eq(external_id.as_str()));
            let mut found = into_quests(only.select(QuestRow::as_select()).load(db)?, db, guild, rules)?;
            found.retain(|quest| {
                (after + 1..before).contains(&quest.id.0)
                    && states.contains(&quest.lifecycle.state)
                    && ranks.as_ref().is_none_or(|keys| keys.contains(&quest.rank().key()))
                    && filter.has_seats.is_none_or(|wanted| wanted == quest.has_seats())
                    && filter.run_of.is_none_or(|of| quest.run.as_ref().is_some_and(|run| run.of == of))
                    && !(filter.without_runs && quest.run.is_some())
                    && session_at(quest.options()).is_none_or(|at| (earliest..=latest).contains(&at))
                    && filter.hosts.as_ref().is_none_or(|hosts| quest.host_id().is_some_and(|id| hosts.contains(&id)))
                    && !(filter.only_open && quest.is_hidden())
                    && !filter.except.contains(quest.rank())
                    && types.contains(&quest.definition.terms.objective.target().quest_type())
            });
            found
        }
        _ if filter.has_seats == Some(true) && filter.run_of.is_some() => Vec::new(),
        _ => into_quests(
            rows::<QuestRow>(
                db,
                match (filter.run_of, filter.has_seats) {
                    (Some(_), _) => include_str!("runs.sql"),
                    (None, Some(true)) => include_str!("sessions.sql"),
                    (None, _) => include_str!("by_filter.sql"),
                },
                &[
                    ("quest_columns", &columns::<QuestRow>()),
                    ("guild", &guild),
                    ("states", &states),
                    ("ranks", &ranks),
                    ("except", &Vec::from_iter(filter.except.iter().map(|rank| rank.tier))),
                    ("types", &types),
                    ("run_of", &filter.run_of),
                    ("with_seats", &(filter.has_seats != Some(false))),
                    ("with_runs", &!filter.without_runs),
                    ("undated", &UNDATED),
                    ("earliest", &earliest),
                    ("latest", &latest),
                    ("hosts", &filter.hosts),
                    ("is_open", &OnlyOpen(filter.only_open)),
                    ("viewer", &filter.viewer),
                    ("at", &window.after.map(|key| key.score)),
                    ("before", &before),
                    ("newest_first", &(filter.order == Order::Desc)),
                    ("search", &search),
                    ("after", &after),
                    ("rows", &window.rows()),
                ],
            )?,
            db,
            guild,
            rules,
        )?,
    };
    Ok(if filter.has_seats == Some(true) { window.page(quests, start_key) } else { by_id(window, quests) })
}

const SIGNED_UP: &str = "
    SELECT :quest_columns
    FROM sign_ups, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = sign_ups.quest_id OFFSET 0) quests
    WHERE sign_ups.guild_id = :guild AND sign_ups.hunter_id = :hunter AND quests.state = 'available'";

/// The available quests that a hunter has signed up for, in the order of their starts.
pub fn signed_up(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    hunter: UserId,
    order: Order,
    window: Window,
) -> Result<Page<Quest>> {
    let found: Vec<QuestRow> =
        rows(db, SIGNED_UP, &[("quest_columns", &columns::<QuestRow>()), ("guild", &guild), ("hunter", &hunter)])?;
    let mut quests = into_quests(found, db, guild, rules)?;
    let place = |Key { score, id }| (score == UNDATED, if order == Order::Asc { (score, id) } else { (-score, -id) });
    quests.retain(|quest| window.after.is_none_or(|after| place(start_key(quest)) > place(after)));
    quests.sort_by_key(|quest| place(start_key(quest)));
    Ok(window.page(quests, start_key))
}

const IN_COMPANY: &str = "
    SELECT :quest_columns
    FROM company_members member,
        LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = member.quest_id OFFSET 0) quests
    WHERE member.guild_id = :guild AND member.hunter_id = :hunter
        AND member.quest_id > :after AND member.quest_id < :before";

/// What a hunter holds alone or in a company, together with what a party holds.
pub fn held(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    hunter: Option<UserId>,
    party: Option<PartyId>,
    order: Order,
    window: Window,
) -> Result<Page<Quest>> {
    let place = plus_zero(quests::id);
    let (after, before) = window.between(order);
    let page = || {
        let page = quests::table.filter(quests::guild_id.eq(guild.0)).filter(place.gt(after).and(place.lt(before)));
        let page = page.limit(window.rows()).select(QuestRow::as_select()).into_boxed();
        if order == Order::Asc { page.order(place) } else { page.order(place.desc()) }
    };
    let alone = page().filter(quests::hunter_id.eq(hunter.map(|id| id.0)));
    let together = page().filter(quests::party_id.eq(party.map(|id| id.0)));
    let mut found: Vec<QuestRow> = alone.union_all(together).load(db)?;
    if hunter.is_some() {
        found.extend(rows::<QuestRow>(
            db,
            IN_COMPANY,
            &[
                ("quest_columns", &columns::<QuestRow>()),
                ("guild", &guild),
                ("hunter", &hunter),
                ("after", &after),
                ("before", &before),
            ],
        )?);
    }
    let mut found = into_quests(found, db, guild, rules)?;
    found.sort_by_key(|quest| if order == Order::Asc { quest.id.0 } else { -quest.id.0 });
    Ok(by_id(window, found))
}
