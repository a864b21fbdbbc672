//! Counters and tallies. `apply` creates a counter, and writes what is counted.

use chrono::NaiveDate;

use super::Category;
use crate::{
    domain::{
        quest::counter::{Counter, Days, Listener, Tally},
        types::{
            ids::{GuildId, UserId},
            text::{Name, TaskKey},
            value::MAX_SAFE_INTEGER,
        },
    },
    store::{
        Db, Result,
        db::statement::{Params, execute, optional, rows},
    },
};

/// Its version and listeners.
pub(super) type CounterRow = (i64, String);

pub(super) fn into_counter(key: &TaskKey, row: Option<CounterRow>) -> Result<Counter> {
    let Some((version, listeners)) = row else { return Ok(Counter::new(key.clone())) };
    Ok(Counter { key: key.clone(), version, listeners: serde_json::from_str(&listeners)? })
}

/// Its version, total, day, day's total, `checked` and counts.
pub(super) type TallyRow = (i64, i64, NaiveDate, i64, i64, String);

pub(super) fn into_tally(hunter: UserId, key: TaskKey, row: Option<TallyRow>) -> Result<Tally> {
    let Some((version, total, day, day_total, checked, counts)) = row else { return Ok(Tally::new(hunter, key)) };
    Ok(Tally {
        version,
        total,
        day,
        day_total,
        checked,
        counts: serde_json::from_str(&counts)?,
        ..Tally::new(hunter, key)
    })
}

const OF_HUNTER: &str = "
    SELECT key, version, total, day, day_total, checked, counts FROM tallies WHERE guild_id = :guild AND hunter_id = :hunter";

pub fn tallies(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Vec<Tally>> {
    let found: Vec<(TaskKey, TallyRow)> = rows(db, OF_HUNTER, &[("guild", &guild), ("hunter", &hunter)])?;
    found.into_iter().map(|(key, row)| into_tally(hunter, key, Some(row))).collect()
}

const DAYS: &str = "SELECT day, total FROM tally_days WHERE guild_id = :guild AND hunter_id = :hunter AND key = :key";

/// The part of a tally's total that is not in its `day_total`. The tally's version guards it.
pub fn days(db: &mut Db, guild: GuildId, hunter: UserId, key: &TaskKey) -> Result<Vec<(NaiveDate, i64)>> {
    rows(db, DAYS, &[("guild", &guild), ("hunter", &hunter), ("key", key)])
}

const TOTALS: &str = "
    SELECT key, CASE WHEN :first IS NULL THEN total ELSE least(:most, (
        SELECT coalesce(sum(total), 0) FROM tally_days
        WHERE guild_id = :guild AND hunter_id = :hunter AND key = tallies.key AND day >= :first AND day < :next
    ) + CASE WHEN day >= :first AND day < :next THEN day_total ELSE 0 END)::bigint END
    FROM tallies WHERE guild_id = :guild AND hunter_id = :hunter";

/// A hunter's total of each key, for these days or for all time. One may be 0.
pub fn totals(db: &mut Db, guild: GuildId, hunter: UserId, days: Option<Days>) -> Result<Vec<(TaskKey, i64)>> {
    let (first, next) = days.unzip();
    rows(
        db,
        TOTALS,
        &[("guild", &guild), ("hunter", &hunter), ("first", &first), ("next", &next), ("most", &MAX_SAFE_INTEGER)],
    )
}

/// All of a guild's counters, each with its id, ordered by key.
pub fn all(db: &mut Db, guild: GuildId) -> Result<Vec<(i64, TaskKey)>> {
    rows(db, "SELECT id, key FROM counters WHERE guild_id = :guild ORDER BY key", &[("guild", &guild)])
}

const REPORTED: &str = "
    SELECT id, key
    FROM counters, LATERAL (SELECT FROM tallies WHERE guild_id + 0 = :guild AND key = counters.key LIMIT 1) tally
    WHERE guild_id = :guild ORDER BY key";

/// Those of `all` that have counted something.
pub fn reported(db: &mut Db, guild: GuildId) -> Result<Vec<(i64, TaskKey)>> {
    rows(db, REPORTED, &[("guild", &guild)])
}

const SET_LISTENERS: &str =
    "UPDATE counters SET listeners = :listeners, version = version + 1 WHERE guild_id = :guild AND key = :key";

/// The guild's conditions must be locked.
pub fn set_listeners(db: &mut Db, guild: GuildId, key: &TaskKey, listeners: &[Listener]) -> Result<()> {
    let listeners = serde_json::json!(listeners).to_string();
    execute(db, SET_LISTENERS, &[("guild", &guild), ("key", key), ("listeners", &listeners)])
}

const USED_BY: &str = "
    SELECT title FROM quests
    WHERE guild_id + 0 = :guild AND options IS NOT NULL AND state <> 'completed' AND state <> 'cancelled'
        AND (options::jsonb ->> 'counts_toward' = :key
            OR category = :automatic AND options::jsonb -> 'tasks' @> jsonb_build_array(jsonb_build_object('key', :key)))
    LIMIT 1";

/// The title of an unfinished quest that counts toward this key, or of an automatic one that has it as a task.
pub fn used_by(db: &mut Db, guild: GuildId, key: &TaskKey) -> Result<Option<Name>> {
    optional(db, USED_BY, &[("guild", &guild), ("key", key), ("automatic", &Category::Automatic)])
}

/// The counter goes first: that waits for any new tally of it, and keeps out later ones.
pub fn delete(db: &mut Db, guild: GuildId, key: &TaskKey) -> Result<()> {
    let params: Params = &[("guild", &guild), ("key", key)];
    execute(db, "DELETE FROM counters WHERE guild_id = :guild AND key = :key", params)?;
    execute(db, "DELETE FROM tallies WHERE guild_id + 0 = :guild AND key = :key", params)
}
