//! Balances and the transfers that explain them.

use chrono::{DateTime, NaiveDate, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    column::row,
    page::{Key, Page, Window},
    schema::{ledger, purses, treasury_stripes},
    statement::{execute, one, rows},
};
use crate::rules::{
    ids::{GuildId, QuestId, UserId},
    ledger::{AccountKind, DayOfActivity, HunterSide, Movement, Transfer, TransferKind},
    money::{Coppers, MAX_BALANCE},
    text::Name,
    value::Word,
};

const STRIPES: i64 = 16;

/// The row of the treasury that takes the credits for this quest or hunter.
pub(super) fn stripe_for(id: i64) -> i64 {
    id % STRIPES
}

pub(super) fn open_treasury(db: &mut Db, guild: GuildId) -> Result<()> {
    let sql = "INSERT INTO treasury_stripes (guild_id, stripe) SELECT $1, generate_series(0, $2 - 1)";
    execute(db, sql, &[&guild, &STRIPES]).map(drop)
}

pub fn lock_treasury(db: &mut Db, guild: GuildId) -> Result<Coppers> {
    let stripes =
        treasury_stripes::table.filter(treasury_stripes::guild_id.eq(guild.0)).order(treasury_stripes::stripe);
    let balances: Vec<i64> = stripes.select(treasury_stripes::balance).for_no_key_update().load(db)?;
    Ok(Coppers(balances.iter().sum()))
}

/// Spreads the balance evenly, which leaves every row the same room. The treasury must be locked.
pub fn set_treasury(db: &mut Db, guild: GuildId, balance: Coppers) -> Result<()> {
    let sql = "UPDATE treasury_stripes SET balance = $2 / $3 + (stripe < $2 % $3)::int WHERE guild_id = $1";
    execute(db, sql, &[&guild, &balance, &STRIPES]).map(drop)
}

/// Credits one row without locking the others. False if that row has no room.
pub fn try_credit_treasury(db: &mut Db, guild: GuildId, payer: UserId, amount: Coppers) -> Result<bool> {
    let sql =
        "UPDATE treasury_stripes SET balance = balance + $3 WHERE guild_id = $1 AND stripe = $2 AND balance + $3 <= $4";
    Ok(execute(db, sql, &[&guild, &stripe_for(payer.0), &amount, &(MAX_BALANCE / STRIPES)])? == 1)
}

pub fn lock_purse(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Coppers> {
    Ok(purses::table.find((hunter.0, guild.0)).select(purses::balance).for_no_key_update().get_result(db)?)
}

pub fn set_purse(db: &mut Db, guild: GuildId, hunter: UserId, balance: Coppers) -> Result<()> {
    diesel::update(purses::table.find((hunter.0, guild.0))).set(purses::balance.eq(balance.0)).execute(db)?;
    Ok(())
}

pub fn record(db: &mut Db, guild: GuildId, movement: Movement) -> Result<Transfer> {
    let hunter = movement.hunter.as_ref();
    let (id, created_at) = diesel::insert_into(ledger::table)
        .values((
            ledger::guild_id.eq(guild.0),
            ledger::kind.eq(movement.kind.as_str()),
            ledger::source.eq(movement.from.as_str()),
            ledger::target.eq(movement.to.as_str()),
            ledger::amount.eq(movement.amount.0),
            ledger::hunter_id.eq(hunter.map(|side| side.id.0)),
            ledger::hunter_name.eq(hunter.map(|side| side.name.as_str())),
            ledger::hunter_balance.eq(hunter.map(|side| side.balance_after.0)),
            ledger::memo.eq(&movement.memo),
        ))
        .returning((ledger::id, ledger::created_at))
        .get_result(db)?;
    Ok(Transfer { id, movement, quest_id: None, created_at })
}

macro_rules! select_transfers {
    ($rest:literal) => {
        concat!(
            "SELECT id, created_at, quest_id, kind, source, target, amount, memo, hunter_id, hunter_name, hunter_balance
            FROM ledger WHERE ",
            $rest
        )
    };
}

row! {
    struct TransferRow {
        id: i64,
        created_at: DateTime<Utc>,
        quest_id: Option<QuestId>,
        kind: TransferKind,
        from: AccountKind,
        to: AccountKind,
        amount: Coppers,
        memo: Option<String>,
        hunter: Option<(UserId, Name, Coppers)>,
    }
}

impl From<TransferRow> for Transfer {
    fn from(row: TransferRow) -> Self {
        let TransferRow { id, created_at, quest_id, kind, from, to, amount, memo, hunter } = row;
        let hunter = hunter.map(|(id, name, balance_after)| HunterSide { id, name, balance_after });
        Self { id, movement: Movement { kind, from, to, amount, hunter, memo }, quest_id, created_at }
    }
}

fn page_of(window: Window, found: Vec<TransferRow>) -> Page<Transfer> {
    window.page(found.into_iter().map(Transfer::from).collect(), |transfer| Key::id(transfer.id))
}

/// The guild's transfers, or one hunter's.
pub fn newest_first(db: &mut Db, guild: GuildId, hunter: Option<UserId>, window: Window) -> Result<Page<Transfer>> {
    let sql = match hunter {
        Some(_) => {
            select_transfers!("hunter_id = $4 AND guild_id + 0 = $1 AND id + 0 < $2 ORDER BY id + 0 DESC LIMIT $3")
        }
        None => select_transfers!("guild_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3"),
    };
    Ok(page_of(window, rows(db, sql, &[&guild, &window.before_id(), &window.rows(), &hunter])?))
}

pub fn oldest_first(db: &mut Db, guild: GuildId, window: Window) -> Result<Page<Transfer>> {
    let sql = select_transfers!("guild_id = $1 AND id > $2 ORDER BY id LIMIT $3");
    Ok(page_of(window, rows(db, sql, &[&guild, &window.after_id(), &window.rows()])?))
}

pub fn was_paid(db: &mut Db, guild: GuildId, hunter: UserId, quest: QuestId) -> Result<bool> {
    let sql = "SELECT EXISTS (
        SELECT FROM ledger WHERE kind = 'reward' AND hunter_id = $2 AND quest_id = $3 AND guild_id + 0 = $1)";
    one(db, sql, &[&guild, &hunter, &quest])
}

/// The last `days` days, today included, on a clock `offset_minutes` ahead of UTC.
pub fn activity(db: &mut Db, guild: GuildId, days: i64, offset_minutes: i64) -> Result<Vec<DayOfActivity>> {
    // Ids follow time to within a transaction's length, so the scan can stop at the last entry from a day earlier.
    let sql = "WITH today AS (SELECT (now() AT TIME ZONE 'UTC' + $3 * interval '1 minute')::date AS day),
        paid AS (
            SELECT (created_at AT TIME ZONE 'UTC' + $3 * interval '1 minute')::date AS day,
                count(DISTINCT quest_id) AS quests, least(sum(amount), $4)::bigint AS coppers
            FROM ledger WHERE guild_id = $1 AND quest_id IS NOT NULL AND id > coalesce((
                SELECT id FROM ledger WHERE guild_id = $1 AND created_at < now() - ($2 + 1) * interval '1 day'
                ORDER BY id DESC LIMIT 1), 0)
            GROUP BY 1)
        SELECT today.day - ago, coalesce(quests, 0), coalesce(coppers, 0)
        FROM today CROSS JOIN generate_series(0, $2::int - 1) ago LEFT JOIN paid ON paid.day = today.day - ago ORDER BY 1";
    let found: Vec<(NaiveDate, i64, Coppers)> = rows(db, sql, &[&guild, &days, &offset_minutes, &MAX_BALANCE])?;
    Ok(found.into_iter().map(|(date, quests_completed, paid)| DayOfActivity { date, quests_completed, paid }).collect())
}
