//! Lists of quests. Each reads about a page of rows from an index, however large the guild and however rare the rows.

use std::cmp::Reverse;

use diesel::prelude::*;

use super::{
    Db, Result,
    expression::{literal, plus_zero, strpos},
    page::{Key, Page, Window},
    quest::{PostingRow, QuestRow, into_quests},
    schema::quests,
    statement::{columns, rows},
};
use crate::rules::{
    ids::{GuildId, PartyId, UserId},
    objective::QuestType,
    progress::{QuestState, TakerKind},
    quest::Quest,
    rulebook::Rank,
    text::{ExternalId, fold_case},
    value::Word,
};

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
    let part = fold_case(filter.part_of_title.as_deref().unwrap_or_default());
    let (states, ranks, types) = (wanted(filter.state), wanted(filter.rank), wanted(filter.quest_type));
    let titled = quests::table.filter(quests::guild_id.eq(guild.0)).filter(strpos(quests::title_key, &part).gt(0));
    let quests = match (&filter.external_id, filter.state, filter.rank, filter.quest_type) {
        (None, Some(QuestState::Available), None, None) => into_quests(rows::<PostingRow>(
            db,
            include_str!("quest_list/board.sql"),
            &[
                ("posting_columns", &columns::<PostingRow>()),
                ("guild", &guild),
                ("part", &part),
                ("after", &window.after_id()),
                ("rows", &window.rows()),
            ],
        )?)?,
        (None, None, None, None) => {
            let page = titled.filter(quests::id.gt(window.after_id())).order(quests::id).limit(window.rows());
            into_quests(page.select(QuestRow::as_select()).load(db)?)?
        }
        (Some(external_id), ..) => {
            let only = titled.filter(quests::external_id.eq(external_id.as_str()));
            let mut found = into_quests(only.select(QuestRow::as_select()).load(db)?)?;
            found.retain(|quest| {
                quest.id.0 > window.after_id()
                    && states.contains(&quest.progress.state)
                    && ranks.contains(&quest.rank())
                    && types.contains(&quest.notice.terms.objective.target().quest_type())
            });
            found
        }
        _ => into_quests(rows::<QuestRow>(
            db,
            include_str!("quest_list/by_filter.sql"),
            &[
                ("quest_columns", &columns::<QuestRow>()),
                ("guild", &guild),
                ("states", &states),
                ("ranks", &ranks),
                ("types", &types),
                ("part", &part),
                ("after", &window.after_id()),
                ("rows", &window.rows()),
            ],
        )?)?,
    };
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
    if ranks.is_empty() {
        return Ok(BestPaid { quests: Vec::new(), window });
    }
    let found: Vec<PostingRow> = rows(
        db,
        include_str!("quest_list/best_paid.sql"),
        &[
            ("posting_columns", &columns::<PostingRow>()),
            ("guild", &guild),
            ("ranks", &ranks),
            ("below", &window.below_score()),
            ("after", &window.after_id()),
            ("rows", &window.rows()),
        ],
    )?;
    Ok(BestPaid { quests: into_quests(found)?, window })
}

/// What a hunter holds alone, together with what a party holds.
pub fn held(
    db: &mut Db,
    guild: GuildId,
    hunter: Option<UserId>,
    party: Option<PartyId>,
    window: Window,
) -> Result<Page<Quest>> {
    let place = plus_zero(quests::id);
    let page = quests::table.filter(quests::guild_id.eq(guild.0)).filter(place.gt(window.after_id()));
    let page = page.order(place).limit(window.rows()).select(QuestRow::as_select());
    let alone = page.filter(quests::hunter_id.eq(hunter.map(|id| id.0)));
    let together = page.filter(quests::party_id.eq(party.map(|id| id.0)));
    let mut found = into_quests(alone.union_all(together).load(db)?)?;
    found.sort_by_key(|quest| quest.id);
    Ok(by_id(window, found))
}

/// The quests that a hunter completed, or only those among them that one party took.
pub fn went_on(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    party: Option<PartyId>,
    window: Window,
) -> Result<Page<Quest>> {
    let found: Vec<QuestRow> = rows(
        db,
        include_str!("quest_list/went_on.sql"),
        &[
            ("quest_columns", &columns::<QuestRow>()),
            ("guild", &guild),
            ("hunter", &hunter),
            ("party", &party),
            ("after", &window.after_id()),
            ("rows", &window.rows()),
        ],
    )?;
    Ok(by_id(window, into_quests(found)?))
}

pub fn completed_by(db: &mut Db, guild: GuildId, party: PartyId, window: Window) -> Result<Page<Quest>> {
    let found = quests::table
        .filter(quests::guild_id.eq(guild.0).and(quests::state.eq(literal(QuestState::Completed))))
        .filter(quests::taker_kind.eq(literal(TakerKind::Party).nullable()).and(quests::taker_id.eq(party.0)))
        .filter(plus_zero(quests::id).gt(window.after_id()))
        .order(plus_zero(quests::id))
        .limit(window.rows())
        .select(QuestRow::as_select())
        .load(db)?;
    Ok(by_id(window, into_quests(found)?))
}
