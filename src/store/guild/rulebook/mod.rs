//! Storing rulebook editions, and reranking a guild under a new one.

pub mod cache;

use diesel::{connection::SimpleConnection, prelude::*, sql_types::BigInt};

use crate::{
    domain::{
        guild::rulebook::{Rank, Rulebook, Rules, impact::RulebookImpact},
        quest::{objective::QuestType, state::QuestState},
        types::{ids::GuildId, value::Word},
    },
    store::{
        Db, Error, Result,
        db::{lock_order, statement::execute, transaction},
        schema::{guilds, quests, rulebooks},
    },
};

fn edition(db: &mut Db, guild: GuildId, number: i64) -> Result<Rules> {
    if let Some(rules) = cache::get(guild, number) {
        return Ok(rules);
    }
    let document: String = rulebooks::table.find((guild.0, number)).select(rulebooks::document).get_result(db)?;
    let book = serde_json::from_str(&document)?;
    Ok(cache::insert(guild, number, book))
}

pub fn current(db: &mut Db, guild: GuildId) -> Result<Rules> {
    let number = guilds::table.find(guild.0).select(guilds::edition).get_result(db)?;
    edition(db, guild, number)
}

/// The rank that a quest's tier encodes. A tier from a later edition means that `rules` are out of date.
pub(in crate::store) fn rank(db: &mut Db, guild: GuildId, rules: &Rules, tier: i64) -> Result<Rank> {
    match Rules::split_tier(tier) {
        (number, index) if number == rules.number => Ok(rules.rank_at(index)),
        (number, index) if number < rules.number => Ok(edition(db, guild, number)?.rank_at(index)),
        _ => Err(Error::RulesChanged),
    }
}

/// Takes a shared lock on the guild's rulebook until the transaction ends. `apply` takes the same lock.
pub fn hold(db: &mut Db, guild: GuildId) -> Result<()> {
    define_sql_function!(fn pg_advisory_xact_lock_shared(key: BigInt) -> Text);
    diesel::select(pg_advisory_xact_lock_shared(-guild.0)).execute(db)?;
    Ok(())
}

/// As `hold`, for work that has no caller's rules to go by.
pub fn hold_current(db: &mut Db, guild: GuildId) -> Result<Rules> {
    hold(db, guild)?;
    current(db, guild)
}

/// Takes the rulebook's lock exclusively: waits for the guild's running writes, and blocks new ones.
pub fn lock(db: &mut Db, guild: GuildId) -> Result<()> {
    define_sql_function!(fn pg_advisory_xact_lock(key: BigInt) -> Text);
    db.batch_execute("SET LOCAL lock_timeout = '30s'")?;
    diesel::select(pg_advisory_xact_lock(-guild.0)).execute(db)?;
    lock_order::note_all(db);
    Ok(())
}

/// Stores a validated rulebook as the guild's new edition.
pub fn adopt(db: &mut Db, guild: GuildId, book: &Rulebook) -> Result<Rules> {
    let document = serde_json::to_string(book)?;
    let row = (rulebooks::guild_id.eq(guild.0), rulebooks::document.eq(document));
    let number: i64 = diesel::insert_into(rulebooks::table).values(row).returning(rulebooks::edition).get_result(db)?;
    let keys: Vec<_> = book.ranks.iter().map(|rank| rank.key.as_str()).collect();
    execute(
        db,
        include_str!("adopt.sql"),
        &[
            ("guild", &guild),
            ("edition", &number),
            ("keys", &keys),
            ("states", &QuestState::ALL.to_vec()),
            ("types", &QuestType::ALL.to_vec()),
        ],
    )?;
    edition(db, guild, number)
}

/// Records when the guild left this time zone. A repeatable quest done under it stays done until that zone's period
/// ends.
pub fn leave_time_zone(db: &mut Db, guild: GuildId, zone: &str) -> Result<()> {
    let sql = "UPDATE guilds
        SET past_time_zones = coalesce(past_time_zones, '{}') || jsonb_build_object(:zone, statement_timestamp())
        WHERE id = :guild";
    execute(db, sql, &[("guild", &guild), ("zone", &zone)])
}

const RANK_HUNTERS: &str = "
    UPDATE users SET rank = anew.rank, power = anew.power, renown = anew.renown, version = version + 1
    FROM unnest(:ids, :ranks, :power, :renown) AS anew (id, rank, power, renown)
    WHERE users.guild_id = :guild AND users.id = anew.id";

/// The rulebook must have been locked since before the impact was computed.
pub fn rerank(db: &mut Db, guild: GuildId, rules: &Rules, impact: &RulebookImpact) -> Result<()> {
    transaction::plan_for_bulk(db)?;
    let (ids, ranks, power, renown): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = impact
        .hunters
        .iter()
        .map(|(id, (rank, power_and_renown))| (*id, *rank, power_and_renown.power, power_and_renown.renown))
        .collect();
    execute(
        db,
        RANK_HUNTERS,
        &[("guild", &guild), ("ids", &ids), ("ranks", &ranks), ("power", &power), ("renown", &renown)],
    )?;
    for (rank, ids) in rules.all_ranks().zip(&impact.quests).filter(|(_, ids)| !ids.is_empty()) {
        let these = quests::guild_id.eq(guild.0).and(quests::id.eq_any(ids.iter().map(|id| id.0).collect::<Vec<_>>()));
        diesel::update(quests::table.filter(these))
            .set((quests::tier.eq(rank.tier), quests::rank.eq(rank.key()), quests::version.eq(quests::version + 1)))
            .execute(db)?;
    }
    Ok(())
}
