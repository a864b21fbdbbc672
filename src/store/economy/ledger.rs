//! Reading balances and the transfers that explain them. `apply` writes both.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use crate::{
    domain::{
        economy::{
            ledger::{Account, AccountKind, Discrepancy, Movement, Transfer, TransferKind},
            money::{Coppers, MAX_BALANCE},
        },
        types::{
            ids::{GuildId, QuestId, UserId},
            text::Name,
            value::Word,
        },
    },
    store::{
        Db, Result,
        db::{
            expression::plus_zero,
            page::{Key, Order, Page, Window},
            statement::rows,
            transaction,
        },
        schema::{ledger, purses, treasury_stripes as stripes},
    },
};

const STRIPES: i64 = 16;

pub(in crate::store) fn open_treasury(db: &mut Db, guild: GuildId) -> Result<()> {
    let row = |stripe| (stripes::guild_id.eq(guild.0), stripes::stripe.eq(stripe));
    diesel::insert_into(stripes::table).values((0..STRIPES).map(row).collect::<Vec<_>>()).execute(db)?;
    Ok(())
}

pub(in crate::store) fn open_empty_purse(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    diesel::insert_into(purses::table)
        .values((purses::guild_id.eq(guild.0), purses::hunter_id.eq(hunter.0)))
        .execute(db)?;
    Ok(())
}

pub fn treasury(db: &mut Db, guild: GuildId) -> Result<Coppers> {
    let balances: Vec<i64> = stripes::table.filter(stripes::guild_id.eq(guild.0)).select(stripes::balance).load(db)?;
    Ok(Coppers(balances.iter().sum()))
}

pub fn lock_treasury(db: &mut Db, guild: GuildId) -> Result<Coppers> {
    let in_order = stripes::table.filter(stripes::guild_id.eq(guild.0)).order(stripes::stripe);
    let balances: Vec<i64> = in_order.select(stripes::balance).for_no_key_update().load(db)?;
    Ok(Coppers(balances.iter().sum()))
}

pub fn lock_purse(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Coppers> {
    Ok(purses::table.find((hunter.0, guild.0)).select(purses::balance).for_no_key_update().get_result(db)?)
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = ledger)]
struct TransferRow {
    id: i64,
    created_at: DateTime<Utc>,
    quest_id: Option<QuestId>,
    kind: TransferKind,
    source: AccountKind,
    target: AccountKind,
    amount: Coppers,
    memo: Option<String>,
    hunter_id: Option<UserId>,
    hunter_name: Option<Name>,
    hunter_balance: Option<Coppers>,
    actor_name: Option<Name>,
    via_name: Option<Name>,
    payee_id: Option<UserId>,
    payee_name: Option<Name>,
    payee_balance: Option<Coppers>,
}

impl From<TransferRow> for Transfer {
    fn from(row: TransferRow) -> Self {
        let TransferRow { id, created_at, quest_id, kind, amount, memo, .. } = row;
        let hunters = [
            (row.hunter_id.zip(row.hunter_name), row.hunter_balance),
            (row.payee_id.zip(row.payee_name), row.payee_balance),
        ];
        let mut hunters = hunters.into_iter();
        let [(from, from_balance), (to, to_balance)] = [row.source, row.target].map(|side| {
            match (side, (side == AccountKind::Hunter).then(|| hunters.next()).flatten()) {
                (_, Some((Some((id, name)), balance))) => (Account::Hunter { id, name }, balance),
                (AccountKind::Treasury, _) => (Account::Treasury, None),
                _ => (Account::World, None),
            }
        });
        let movement = Movement { kind, from, to, amount, memo, quest: quest_id };
        Self { id, movement, balances: [from_balance, to_balance], by: row.actor_name, via: row.via_name, created_at }
    }
}

/// `None` matches any value.
#[derive(Debug, Clone, Copy, Default)]
pub struct LedgerFilter {
    pub hunter: Option<UserId>,
    pub kind: Option<TransferKind>,
    pub from: Option<DateTime<Utc>>,
    /// Exclusive.
    pub until: Option<DateTime<Utc>>,
}

pub fn list(db: &mut Db, guild: GuildId, filter: LedgerFilter, order: Order, window: Window) -> Result<Page<Transfer>> {
    let (after, before) = window.between(order);
    let page = || {
        let page = ledger::table.filter(ledger::guild_id.eq(guild.0)).limit(window.rows());
        let mut page = page.select(TransferRow::as_select()).into_boxed();
        if let Some(kind) = filter.kind {
            page = page.filter(ledger::kind.eq(kind.as_str()));
        }
        if let Some(from) = filter.from {
            page = page.filter(ledger::created_at.ge(from));
        }
        if let Some(until) = filter.until {
            page = page.filter(ledger::created_at.lt(until));
        }
        page
    };
    let mut found: Vec<TransferRow> = if let Some(hunter) = filter.hunter {
        let sort_key = plus_zero(ledger::id);
        let side = || {
            let page = page().filter(sort_key.gt(after).and(sort_key.lt(before)));
            if order == Order::Asc { page.order(sort_key) } else { page.order(sort_key.desc()) }
        };
        side()
            .filter(ledger::hunter_id.eq(hunter.0))
            .union_all(side().filter(ledger::payee_id.eq(hunter.0)))
            .load(db)?
    } else {
        let page = page().filter(ledger::id.gt(after).and(ledger::id.lt(before)));
        if order == Order::Asc { page.order(ledger::id) } else { page.order(ledger::id.desc()) }.load(db)?
    };
    found.sort_by_key(|row| if order == Order::Asc { row.id } else { -row.id });
    Ok(window.page(found, |row| Key::id(row.id)).map(Transfer::from))
}

/// The quests completed and the money paid in each interval. Each of `starts` begins one.
pub fn activity(db: &mut Db, guild: GuildId, starts: Vec<DateTime<Utc>>) -> Result<Vec<(i64, Coppers)>> {
    rows(db, include_str!("ledger/activity.sql"), &[("guild", &guild), ("starts", &starts), ("most", &MAX_BALANCE)])
}

/// Stops at 1,000 problems.
pub fn audit(db: &mut Db, guild: GuildId, coins: &str) -> Result<Vec<Discrepancy>> {
    transaction::run(db, |db| {
        transaction::plan_for_bulk(db)?;
        let found: Vec<(String, String)> =
            rows(db, include_str!("ledger/audit.sql"), &[("guild", &guild), ("coins", &coins)])?;
        Ok(found.into_iter().map(|(code, detail)| Discrepancy { code, detail }).collect())
    })
}
