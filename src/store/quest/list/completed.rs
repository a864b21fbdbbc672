//! Lists of completed quests. All are ordered by time of completion, then by id.

use chrono::{DateTime, Utc};
use diesel::{QueryResult, pg::Pg, query_builder::AstPass};

use super::{QuestFilter, wanted};
use crate::{
    domain::{
        economy::money::Coppers,
        guild::rulebook::Rules,
        quest::Quest,
        types::{
            ids::{GuildId, PartyId, UserId},
            normalize::searchable,
        },
    },
    store::{
        Db, Result,
        db::{
            page::{Key, Order, Page, Window},
            statement::{Param, Params, columns, rows},
        },
        quest::{QuestRow, into_quests},
    },
};

/// The year 9999. A client can forge a cursor with a time that PostgreSQL would refuse.
const LATEST_MICROS: i64 = 253_402_300_799_000_000;

/// A parameter that is SQL text. Each direction is then its own prepared statement, with its own plan.
struct Keyword(&'static str);

impl Param for Keyword {
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_sql(self.0);
        Ok(())
    }
}

/// Runs a query that selects a quest, a share of its reward and its time of completion, and pages by
/// `(time, id) :beyond (:at, :id)` in `:direction`.
fn page(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    (sql, params): (&str, Params),
    order: Order,
    window: Window,
) -> Result<Page<(Quest, Coppers)>> {
    let (beyond, direction, start) = match order {
        Order::Asc => (Keyword(">"), Keyword("ASC"), Key { score: 0, id: 0 }),
        Order::Desc => (Keyword("<"), Keyword("DESC"), Key { score: i64::MAX, id: i64::MAX }),
    };
    let Key { score, id } = window.after.unwrap_or(start);
    let at = DateTime::from_timestamp_micros(score.clamp(0, LATEST_MICROS)).unwrap_or_default();
    let paging: Params = &[
        ("quest_columns", &columns::<QuestRow>()),
        ("guild", &guild),
        ("beyond", &beyond),
        ("direction", &direction),
        ("at", &at),
        ("id", &id),
        ("rows", &window.rows()),
    ];
    let found: Vec<(QuestRow, Coppers, DateTime<Utc>)> = rows(db, sql, &[paging, params].concat())?;
    let (quests, paid): (Vec<_>, Vec<_>) = found.into_iter().map(|(row, share, at)| (row, (share, at))).unzip();
    let found = Vec::from_iter(into_quests(quests, db, guild, rules)?.into_iter().zip(paid));
    let page = window.page(found, |(quest, (_, at))| Key { score: at.timestamp_micros(), id: quest.id.0 });
    Ok(page.map(|(quest, (share, _))| (quest, share)))
}

/// One short index scan for each rank and type, however rare its rows are.
const MATCHING: &str = "
    SELECT :quest_columns, quests.reward, page.completed_at
    FROM (
        SELECT found.*
        FROM unnest(:types) wanted_type, unnest(coalesce(:ranks, (SELECT rank_keys FROM guilds WHERE id = :guild))) wanted_rank,
        LATERAL (
            SELECT id, completed_at FROM quests
            WHERE guild_id + 0 = :guild AND state = 'completed' AND rank = wanted_rank AND quest_type = wanted_type
                AND (completed_at, id) :beyond (:at, :id) AND tier <> ALL (:except) AND (:with_seats OR session_at IS NULL)
                AND (:with_runs OR run_of IS NULL)
                AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
            ORDER BY completed_at :direction, id :direction LIMIT :rows
        ) found
        ORDER BY completed_at :direction, id :direction LIMIT :rows
    ) page, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = page.id OFFSET 0) quests
    ORDER BY page.completed_at :direction, page.id :direction";

const MATCHING_RUNS: &str = "
    SELECT :quest_columns, reward, completed_at FROM quests
    WHERE run_of = :run_of AND guild_id + 0 = :guild AND state = 'completed' AND (completed_at, id) :beyond (:at, :id)
        AND rank = ANY (coalesce(:ranks, ARRAY[rank])) AND tier <> ALL (:except) AND array_position(:types, quest_type) > 0
        AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
    ORDER BY quests.completed_at :direction, quests.id :direction LIMIT :rows";

pub(super) fn matching(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    filter: &QuestFilter,
    window: Window,
) -> Result<Page<Quest>> {
    let sql = if filter.run_of.is_some() { MATCHING_RUNS } else { MATCHING };
    let params: Params = &[
        ("ranks", &filter.rank_keys()),
        ("except", &Vec::from_iter(filter.except.iter().map(|rank| rank.tier))),
        ("types", &wanted(filter.quest_type)),
        ("run_of", &filter.run_of),
        ("with_seats", &(filter.has_seats != Some(false))),
        ("with_runs", &!filter.without_runs),
        ("search", &searchable(&filter.search)),
    ];
    Ok(page(db, guild, rules, (sql, params), filter.order, window)?.map(|(quest, _)| quest))
}

const OF_HUNTER: &str = "
    SELECT :quest_columns, paid.share, paid.completed_at
    FROM quest_hunters paid,
        LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = paid.quest_id OFFSET 0) quests
    WHERE paid.guild_id = :guild AND paid.hunter_id + 0 = :hunter AND (paid.completed_at, paid.quest_id) :beyond (:at, :id)
        AND (:party IS NULL OR (quests.taker_kind = 'party' AND quests.taker_id = :party))
    ORDER BY paid.completed_at :direction, paid.quest_id :direction LIMIT :rows";

/// The quests that a hunter completed, each with their share. With `party`, only those that it took.
pub fn completed_by_hunter(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    hunter: UserId,
    party: Option<PartyId>,
    order: Order,
    window: Window,
) -> Result<Page<(Quest, Coppers)>> {
    page(db, guild, rules, (OF_HUNTER, &[("hunter", &hunter), ("party", &party)]), order, window)
}

const OF_PARTY: &str = "
    SELECT :quest_columns, reward, completed_at FROM quests
    WHERE guild_id = :guild AND state = 'completed' AND taker_kind = 'party' AND taker_id = :party
        AND (completed_at, id) :beyond (:at, :id)
    ORDER BY quests.completed_at :direction, quests.id :direction LIMIT :rows";

pub fn completed_by_party(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    party: PartyId,
    window: Window,
) -> Result<Page<Quest>> {
    Ok(page(db, guild, rules, (OF_PARTY, &[("party", &party)]), Order::Asc, window)?.map(|(quest, _)| quest))
}
