//! Reading balances and the transfers that explain them. `apply` writes both.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    expression::plus_zero,
    page::{Key, Page, Window},
    schema::{ledger, purses, treasury_stripes as stripes},
    statement::rows,
    transaction,
};
use crate::rules::{
    ids::{GuildId, QuestId, UserId},
    ledger::{Account, AccountKind, Discrepancy, Movement, Transfer, TransferKind},
    money::{Coppers, MAX_BALANCE},
    text::Name,
};

const STRIPES: i64 = 16;

pub(super) fn open_treasury(db: &mut Db, guild: GuildId) -> Result<()> {
    let row = |stripe| (stripes::guild_id.eq(guild.0), stripes::stripe.eq(stripe));
    diesel::insert_into(stripes::table).values((0..STRIPES).map(row).collect::<Vec<_>>()).execute(db)?;
    Ok(())
}

pub(super) fn open_purses(db: &mut Db, guild: GuildId, hunters: &[UserId]) -> Result<()> {
    let row = |hunter: &UserId| (purses::guild_id.eq(guild.0), purses::hunter_id.eq(hunter.0));
    diesel::insert_into(purses::table).values(hunters.iter().map(row).collect::<Vec<_>>()).execute(db)?;
    Ok(())
}

pub(super) fn treasury(db: &mut Db, guild: GuildId) -> Result<Coppers> {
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
}

impl From<TransferRow> for Transfer {
    fn from(row: TransferRow) -> Self {
        let TransferRow { id, created_at, quest_id, kind, amount, memo, hunter_balance, .. } = row;
        let hunter = row.hunter_id.zip(row.hunter_name);
        let [from, to] = [row.source, row.target].map(|side| match (side, hunter.clone()) {
            (AccountKind::Hunter, Some((id, name))) => Account::Hunter { id, name },
            (AccountKind::Treasury, _) => Account::Treasury,
            _ => Account::World,
        });
        Self {
            id,
            movement: Movement { kind, from, to, amount, memo, quest: quest_id },
            hunter_balance,
            by: row.actor_name,
            created_at,
        }
    }
}

pub enum Listing {
    OldestFirst,
    NewestFirst,
    /// Newest first.
    OfHunter(UserId),
}

pub fn list(db: &mut Db, guild: GuildId, listing: Listing, window: Window) -> Result<Page<Transfer>> {
    let page = ledger::table.filter(ledger::guild_id.eq(guild.0)).limit(window.rows()).into_boxed();
    let page = match listing {
        Listing::OldestFirst => page.filter(ledger::id.gt(window.after_id())).order(ledger::id),
        Listing::NewestFirst => page.filter(ledger::id.lt(window.before_id())).order(ledger::id.desc()),
        Listing::OfHunter(hunter) => page
            .filter(ledger::hunter_id.eq(hunter.0))
            .filter(plus_zero(ledger::id).lt(window.before_id()))
            .order(plus_zero(ledger::id).desc()),
    };
    let found = page.select(TransferRow::as_select()).load(db)?;
    Ok(window.page(found.into_iter().map(Transfer::from).collect(), |transfer| Key::id(transfer.id)))
}

/// The quests completed and the money that they paid, from each of these moments to the next.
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
