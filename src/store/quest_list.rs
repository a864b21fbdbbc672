//! Lists of quests. Each reads about a page of rows from an index, however large the guild and however rare the rows.

use std::cmp::Reverse;

use super::{
    Db, Result,
    page::{Key, Page, Window},
    quest::{PostingRow, QuestRow, posting_columns, quest_columns},
    statement::{Param, rows},
};
use crate::rules::{
    ids::{GuildId, PartyId, UserId},
    objective::QuestType,
    progress::QuestState,
    quest::Quest,
    rulebook::Rank,
    text::{ExternalId, fold_case},
    value::Word,
};

macro_rules! select_from {
    ($($rest:expr),+) => {
        concat!("SELECT ", quest_columns!(), " FROM ", $($rest),+)
    };
}

fn load(db: &mut Db, sql: &'static str, params: &[&dyn Param]) -> Result<Vec<Quest>> {
    rows::<QuestRow>(db, sql, params)?.into_iter().map(Quest::try_from).collect()
}

fn load_available(db: &mut Db, sql: &'static str, params: &[&dyn Param]) -> Result<Vec<Quest>> {
    rows::<PostingRow>(db, sql, params)?.into_iter().map(Quest::try_from).collect()
}

fn by_id(window: Window, quests: Vec<Quest>) -> Page<Quest> {
    window.page(quests, |quest| Key::id(quest.id.0))
}

/// `None` lets any value through.
#[derive(Debug, Clone, Default)]
pub struct QuestFilter {
    pub state: Option<QuestState>,
    pub rank: Option<Rank>,
    pub quest_type: Option<QuestType>,
    pub part_of_title: Option<String>,
    pub external_id: Option<ExternalId>,
}

fn wanted<T: Word>(choice: Option<T>) -> Vec<T> {
    choice.map_or_else(|| T::ALL.to_vec(), |one| vec![one])
}

pub fn list(db: &mut Db, guild: GuildId, filter: &QuestFilter, window: Window) -> Result<Page<Quest>> {
    let (after, limit) = (window.after_id(), window.rows());
    let part = fold_case(filter.part_of_title.as_deref().unwrap_or_default());
    let common: [&dyn Param; 4] = [&guild, &after, &limit, &part];
    let mut narrowed = |sql| {
        let (states, ranks, types) = (wanted(filter.state), wanted(filter.rank), wanted(filter.quest_type));
        load(db, sql, &[common.as_slice(), &[&states, &ranks, &types, &filter.external_id]].concat())
    };
    let quests = match (&filter.external_id, filter.state, filter.rank, filter.quest_type) {
        (Some(_), ..) => narrowed(select_from!(
            "(SELECT * FROM quests WHERE external_id = $8 AND guild_id = $1 OFFSET 0) q WHERE id > $2
            AND strpos(title_key, $4) > 0 AND state = ANY($5) AND rank = ANY($6) AND quest_type = ANY($7)"
        )),
        (None, Some(QuestState::Available), None, None) => {
            let sql = concat!(
                "SELECT ",
                posting_columns!(),
                " FROM quests q WHERE guild_id = $1 AND state = 'available' AND id + 0 > $2
                AND strpos(title_key, $4) > 0 ORDER BY id + 0 LIMIT $3"
            );
            load_available(db, sql, &common)
        }
        (None, None, None, None) => {
            let sql = select_from!(
                "quests q WHERE guild_id = $1 AND id > $2 AND strpos(title_key, $4) > 0 ORDER BY id LIMIT $3"
            );
            load(db, sql, &common)
        }
        _ => narrowed(select_from!(
            "(SELECT found.id FROM unnest($5) wanted_state, unnest($6) wanted_rank, unnest($7) wanted_type, LATERAL (
                SELECT id FROM quests WHERE state = wanted_state AND rank = wanted_rank AND quest_type = wanted_type
                    AND guild_id = $1 AND id + 0 > $2 AND strpos(title_key, $4) > 0 ORDER BY id + 0 LIMIT $3
            ) found ORDER BY found.id LIMIT $3) page,
            LATERAL (SELECT * FROM quests WHERE guild_id = $1 AND id = page.id OFFSET 0) q ORDER BY page.id"
        )),
    }?;
    Ok(by_id(window, quests))
}

/// The available quests of some ranks, as far as one window reaches in each.
pub struct BestPaid {
    quests: Vec<Quest>,
    window: Window,
}

impl BestPaid {
    /// Of some of those ranks: by reward, highest first, then by id.
    pub fn page_of(&self, ranks: &[Rank]) -> Page<Quest> {
        let mut quests: Vec<_> = self.quests.iter().filter(|quest| ranks.contains(&quest.rank())).collect();
        quests.sort_by_key(|quest| (Reverse(quest.reward()), quest.id));
        let Page { items, next } = self.window.page(quests, |quest| Key { score: quest.reward().0, id: quest.id.0 });
        Page { items: items.into_iter().cloned().collect(), next }
    }
}

/// One query serves several lists, which then show the same moment.
pub fn best_paid(db: &mut Db, guild: GuildId, ranks: Vec<Rank>, window: Window) -> Result<BestPaid> {
    let sql = concat!(
        "SELECT best.* FROM unnest($5) wanted, LATERAL (SELECT ",
        posting_columns!(),
        " FROM quests q WHERE state = 'available' AND ascii(rank) = ascii(wanted) AND guild_id = $1
        AND (-reward, id) > (-$2, $3) ORDER BY -reward, id LIMIT $4) best"
    );
    let (below, after, limit) = (window.below_score(), window.after_id(), window.rows());
    let params: [&dyn Param; 5] = [&guild, &below, &after, &limit, &ranks];
    let quests = if ranks.is_empty() { Vec::new() } else { load_available(db, sql, &params)? };
    Ok(BestPaid { quests, window })
}

/// What a hunter holds alone, together with what a party holds.
pub fn held(
    db: &mut Db,
    guild: GuildId,
    hunter: Option<UserId>,
    party: Option<PartyId>,
    window: Window,
) -> Result<Page<Quest>> {
    let sql = select_from!(
        "((SELECT * FROM quests WHERE hunter_id = $4 AND id + 0 > $2 OFFSET 0) UNION ALL
        (SELECT * FROM quests WHERE party_id = $5 AND id + 0 > $2 ORDER BY id + 0 LIMIT $3)) q
        WHERE guild_id = $1 ORDER BY id LIMIT $3"
    );
    Ok(by_id(window, load(db, sql, &[&guild, &window.after_id(), &window.rows(), &hunter, &party])?))
}

/// The completed quests that paid a hunter, or only those among them that one party took.
pub fn paid_to(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    party: Option<PartyId>,
    window: Window,
) -> Result<Page<Quest>> {
    let sql = select_from!(
        "ledger l, LATERAL (SELECT * FROM quests WHERE guild_id = $1 AND id = l.quest_id OFFSET 0) q
        WHERE l.kind = 'reward' AND l.hunter_id = $4 AND l.quest_id > $2
            AND ($5 IS NULL OR (q.taker_kind = 'party' AND q.taker_id = $5)) ORDER BY l.quest_id LIMIT $3"
    );
    Ok(by_id(window, load(db, sql, &[&guild, &window.after_id(), &window.rows(), &hunter, &party])?))
}

pub fn completed_by(db: &mut Db, guild: GuildId, party: PartyId, window: Window) -> Result<Page<Quest>> {
    let sql = select_from!(
        "quests q WHERE state = 'completed' AND taker_kind = 'party' AND taker_id = $4 AND guild_id + 0 = $1
        AND id + 0 > $2 ORDER BY id + 0 LIMIT $3"
    );
    Ok(by_id(window, load(db, sql, &[&guild, &window.after_id(), &window.rows(), &party])?))
}
