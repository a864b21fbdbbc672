//! The records of awards. `apply` writes new ones, and what they move.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use crate::{
    domain::{
        economy::{
            award::{GivenAward, Occasion},
            money::Coppers,
            transfers::correction::SplitEarnings,
        },
        types::{
            ids::{AwardId, GuildId, QuestId, UserId},
            value::count,
        },
    },
    store::{
        Db, Result,
        db::{
            expression::plus_zero,
            page::{Key, Page, Window},
            statement::one,
        },
        schema::awards,
    },
};

#[derive(Queryable, Selectable, serde::Serialize)]
#[diesel(table_name = awards)]
pub(in crate::store) struct AwardRow {
    id: i64,
    created_at: DateTime<Utc>,
    as_of: DateTime<Utc>,
    undone_at: Option<DateTime<Utc>>,
    hunter_id: i64,
    quest_id: Option<i64>,
    coppers: i64,
    renown: i64,
    earned: bool,
    loot: String,
    reason: String,
    streak: Option<i64>,
}

impl From<&GivenAward> for AwardRow {
    fn from(GivenAward { id, hunter, amount, renown, loot, occasion, undone_at }: &GivenAward) -> Self {
        Self {
            id: id.0,
            created_at: occasion.created_at,
            as_of: occasion.as_of,
            undone_at: *undone_at,
            hunter_id: hunter.0,
            quest_id: occasion.quest.map(|quest| quest.0),
            coppers: amount.0,
            renown: *renown,
            earned: occasion.earned,
            loot: serde_json::json!(loot).to_string(),
            reason: occasion.reason.clone(),
            streak: occasion.streak,
        }
    }
}

fn into_awards(rows: Vec<AwardRow>) -> Result<Vec<GivenAward>> {
    let convert = |row: AwardRow| {
        let AwardRow {
            id,
            created_at,
            as_of,
            undone_at,
            hunter_id,
            quest_id,
            coppers,
            renown,
            earned,
            loot,
            reason,
            streak,
        } = row;
        Ok(GivenAward {
            id: AwardId(id),
            hunter: UserId(hunter_id),
            amount: Coppers(coppers),
            renown,
            loot: serde_json::from_str(&loot)?,
            occasion: Occasion { reason, earned, as_of, quest: quest_id.map(QuestId), created_at, streak },
            undone_at,
        })
    };
    rows.into_iter().map(convert).collect()
}

const NEXT_IDS: &str =
    "SELECT statement_timestamp(), ARRAY(SELECT nextval('awards_id_seq') FROM generate_series(1, :count))";

/// The database's time, and an id for each of these. They are allocated in advance, because events contain them.
pub fn next_ids<T>(db: &mut Db, awards: &[T]) -> Result<(DateTime<Utc>, Vec<AwardId>)> {
    one(db, NEXT_IDS, &[("count", &count(awards))])
}

pub fn mark_undone(db: &mut Db, guild: GuildId, id: AwardId) -> Result<()> {
    diesel::update(awards::table.find((guild.0, id.0))).set(awards::undone_at.eq(diesel::dsl::now)).execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, id: AwardId) -> Result<Option<GivenAward>> {
    Ok(into_awards(awards::table.find((guild.0, id.0)).select(AwardRow::as_select()).load(db)?)?.pop())
}

/// Those that have not been undone, by hunter.
pub fn of_quest(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<Vec<GivenAward>> {
    let of_it = awards::quest_id.eq(quest.0).and(plus_zero(awards::guild_id).eq(guild.0));
    let standing = awards::table.filter(of_it).filter(awards::undone_at.is_null());
    let mut found = into_awards(standing.select(AwardRow::as_select()).load(db)?)?;
    found.sort_by_key(|award| (award.hunter, award.id));
    Ok(found)
}

/// Newest first.
pub fn list(db: &mut Db, guild: GuildId, hunter: Option<UserId>, window: Window) -> Result<Page<GivenAward>> {
    let page = awards::table.filter(awards::guild_id.eq(guild.0)).limit(window.rows()).select(AwardRow::as_select());
    let sort_key = plus_zero(awards::id);
    let found = match hunter {
        Some(hunter) => page
            .filter(awards::hunter_id.eq(hunter.0).and(sort_key.lt(window.before_id())))
            .order(sort_key.desc())
            .load(db),
        None => page.filter(awards::id.lt(window.before_id())).order(awards::id.desc()).load(db),
    };
    Ok(window.page(into_awards(found?)?, |award| Key::id(award.id.0)))
}

const SPLIT_EARNINGS: &str = "
    SELECT max(since) FILTER (WHERE ordered_at <= :at)::bigint, greatest(max(since) FILTER (WHERE ordered_at > :at), 0)::bigint
    FROM (
        SELECT ordered_at, sum(coppers) OVER (ORDER BY ordered_at DESC) AS since
        FROM (
            SELECT ordered_at, coppers FROM gains WHERE hunter_id + 0 = :hunter AND guild_id = :guild AND at IS NOT NULL
            UNION ALL SELECT :at, 0
        ) theirs
    ) sums";

/// Reads all of a hunter's gains. Their purse must be locked.
pub fn split_earnings(db: &mut Db, guild: GuildId, hunter: UserId, at: DateTime<Utc>) -> Result<SplitEarnings> {
    let (with, after) = one(db, SPLIT_EARNINGS, &[("guild", &guild), ("hunter", &hunter), ("at", &at)])?;
    Ok(SplitEarnings { with, after })
}
