//! Adjustments, ledgers, the audit and the guild's activity.

use actix_web::{get, post};
use chrono::{DateTime, NaiveDate, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, Paging, page, window},
        },
        input::{Filled, input},
        routes::{Routes, guild::GuildBody, people::hunter::HunterBody},
    },
    domain::{
        economy::ledger::{AccountKind, Adjustment, DayOfActivity, Discrepancy, Movement, Transfer, TransferKind},
        people::hunter::HunterKey,
        types::{ids::UserId, value::Bounded},
    },
    service::{
        Order,
        auth::access::{
            May, SelfOr,
            need::{Read, Rewards},
        },
        economy::ledger::{self, AdjustmentTarget, TransferFilter},
    },
};

pub fn routes(config: &mut Routes) {
    config
        .service(list_hunter_entries)
        .service(adjust_purse)
        .service(adjust_treasury)
        .service(list_transfers)
        .service(audit_ledger)
        .service(get_activity);
}

/// A transfer as one account sees it.
#[derive(Serialize, ToSchema)]
pub struct LedgerEntry {
    id: i64,
    kind: TransferKind,
    /// Negative for a debit.
    amount_coppers: i64,
    /// After this entry.
    balance_coppers: i64,
    /// The other hunter, in a gift or a trade.
    other: Option<Account>,
    /// The name of whoever made it. Null for an entry from before this was kept.
    by: Option<String>,
    /// The name of whoever sent the request, if they acted as that hunter.
    via: Option<String>,
    memo: Option<String>,
    quest_id: Option<i64>,
    created_at: DateTime<Utc>,
}

impl LedgerEntry {
    /// As this hunter sees it, or else the treasury.
    fn new(
        Transfer { id, movement, balances: [payers, payees], by, via, created_at }: Transfer,
        owner: Option<UserId>,
    ) -> Self {
        let Movement { kind, from, to, amount, memo, quest } = movement;
        let pays = owner
            .map_or(from.kind() == AccountKind::Treasury, |owner| from.hunter().is_some_and(|(id, _)| id == owner));
        let (amount_coppers, balance, other) = if pays { (-amount.0, payers, to) } else { (amount.0, payees, from) };
        Self {
            id,
            kind,
            amount_coppers,
            balance_coppers: balance.unwrap_or_default().0,
            other: other.hunter().map(|_| Account::from(&other)),
            by: by.map(Into::into),
            via: via.map(Into::into),
            memo,
            quest_id: quest.map(|id| id.0),
            created_at,
        }
    }
}

page!(LedgerEntryPage, LedgerEntry, BY_ID);

/// Coppers that moved from one account to another.
#[derive(Serialize, ToSchema)]
#[schema(as = Transfer)]
pub struct TransferBody {
    id: i64,
    kind: TransferKind,
    amount_coppers: i64,
    from: Account,
    to: Account,
    /// The name of whoever made it. Null for a transfer from before this was kept.
    by: Option<String>,
    /// The name of whoever sent the request, if they acted as that hunter.
    via: Option<String>,
    memo: Option<String>,
    quest_id: Option<i64>,
    created_at: DateTime<Utc>,
}

/// One side of a transfer.
#[derive(Serialize, ToSchema)]
pub struct Account {
    kind: AccountKind,
    /// The hunter's id; null for the treasury and the world.
    id: Option<i64>,
    /// For a hunter, their name at the time.
    name: String,
}

impl Account {
    pub fn of_hunter(id: UserId, name: String) -> Self {
        Self { kind: AccountKind::Hunter, id: Some(id.0), name }
    }
}

impl From<&crate::domain::economy::ledger::Account> for Account {
    fn from(side: &crate::domain::economy::ledger::Account) -> Self {
        match side.hunter() {
            Some((id, name)) => Self::of_hunter(id, name.to_string()),
            None => Self { kind: side.kind(), id: None, name: side.kind().to_string() },
        }
    }
}

impl From<Transfer> for TransferBody {
    fn from(Transfer { id, movement, by, via, created_at, .. }: Transfer) -> Self {
        let [from, to] = [&movement.from, &movement.to].map(Account::from);
        let quest_id = movement.quest.map(|id| id.0);
        Self {
            id,
            kind: movement.kind,
            amount_coppers: movement.amount.0,
            from,
            to,
            by: by.map(Into::into),
            via: via.map(Into::into),
            memo: movement.memo,
            quest_id,
            created_at,
        }
    }
}

page!(TransferPage, TransferBody, BY_ID);

/// Read a hunter's ledger
///
/// Newest first.
#[utoipa::path(tag = "money", security(("own_or_read" = [])), params(Paging), responses((status = 200, body = LedgerEntryPage)))]
#[get("/hunters/{id}/ledger")]
async fn list_hunter_entries(call: Call<SelfOr<Read>, Paging>) -> ApiResult {
    call.run(|db, who, paging| {
        let page = ledger::of_hunter(db, who, paging.window())?;
        Reply::ok(LedgerEntryPage::from(page.map(|transfer| LedgerEntry::new(transfer, Some(who.hunter())))))
    })
    .await
}

input! {
    struct NewAdjustment {
        /// Negative for a debit; not 0.
        amount_coppers: Adjustment,
        reason: Filled,
    }
}

async fn adjust(call: Call<May<Rewards>, NewAdjustment>, hunter: Option<UserId>) -> ApiResult {
    let if_match = call.if_match();
    call.run(move |db, officer, new| {
        let (purse, treasury) = (if_match.on::<HunterBody, _>(), if_match.on::<GuildBody, _>());
        let target = hunter.map_or(AdjustmentTarget::Treasury(&treasury), |id| AdjustmentTarget::Purse(id, &purse));
        Reply::ok(LedgerEntry::new(ledger::adjust(db, officer, target, new.amount_coppers, &new.reason.0)?, hunter))
    })
    .await
}

/// Credit or debit a hunter
#[utoipa::path(
    tag = "money", security(("rewards" = [])),
    request_body(content = NewAdjustment, example = json!({"amount_coppers": 500, "reason": "Won the archery contest"})),
    responses((status = 200, body = LedgerEntry), (status = 403, description = "own_affair"), (status = 409, description = "insufficient_funds balance_limit"), (status = 412, description = "precondition_failed")),
)]
#[post("/hunters/{id}/adjustments")]
async fn adjust_purse(call: Call<May<Rewards>, NewAdjustment>) -> ApiResult {
    let id = call.hunter().await?;
    adjust(call, Some(id)).await
}

/// Credit or debit the treasury
#[utoipa::path(
    tag = "money", security(("rewards" = [])),
    request_body(content = NewAdjustment, example = json!({"amount_coppers": 20000, "reason": "A gift from the mayor"})),
    responses((status = 200, body = LedgerEntry), (status = 409, description = "insufficient_funds balance_limit"), (status = 412, description = "precondition_failed")),
)]
#[post("/guild/adjustments")]
async fn adjust_treasury(call: Call<May<Rewards>, NewAdjustment>) -> ApiResult {
    adjust(call, None).await
}

input! {
    struct LedgerQuery {
        /// Only what this hunter paid or got.
        hunter_id: Option<HunterKey>,
        kind: Option<TransferKind>,
        /// From this moment on.
        from: Option<DateTime<Utc>>,
        /// Before this moment.
        until: Option<DateTime<Utc>>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// Read the guild's ledger
///
/// Newest first.
#[utoipa::path(
    tag = "money", security(("read" = [])), params(LedgerQuery),
    responses((status = 200, body = TransferPage), (status = 404, description = "hunter_not_found")),
)]
#[get("/ledger")]
async fn list_transfers(call: Call<May<Read>, LedgerQuery>) -> ApiResult {
    call.run(|db, officer, query| {
        let LedgerQuery { hunter_id, kind, from, until, limit, cursor } = query.clone();
        let wanted = TransferFilter { hunter_id, kind, from, until };
        Reply::ok(TransferPage::from(ledger::of_guild(db, officer, &wanted, Order::Desc, window(limit, cursor))?))
    })
    .await
}

/// Whether the books agree with the ledger.
#[derive(Serialize, ToSchema)]
struct Audit {
    balanced: bool,
    /// The first 1,000.
    problems: Vec<AuditProblem>,
}

/// Something that does not add up.
#[derive(Serialize, ToSchema)]
struct AuditProblem {
    #[schema(example = "balance_mismatch")]
    code: String,
    detail: String,
}

/// Audit the books
///
/// Checks, in one snapshot, that each balance and each count of an item equals its entries, and that each completed quest paid its reward once.
#[utoipa::path(tag = "money", security(("read" = [])), responses((status = 200, body = Audit)))]
#[get("/ledger/audit")]
async fn audit_ledger(call: Call<May<Read>>) -> ApiResult {
    let problem = |Discrepancy { code, detail }| AuditProblem { code, detail };
    call.without_deadline()
        .run(move |db, officer, _| {
            let problems: Vec<_> = ledger::audit(db, officer)?.into_iter().map(problem).collect();
            Reply::ok(Audit { balanced: problems.is_empty(), problems })
        })
        .await
}

/// Oldest first, today last, with no gaps.
#[derive(Serialize, ToSchema)]
struct Activity {
    days: Vec<ActivityDay>,
}

/// One day's completed quests and their payouts.
#[derive(Serialize, ToSchema)]
struct ActivityDay {
    date: NaiveDate,
    quests_completed: i64,
    paid_coppers: i64,
}

input! {
    struct ActivityQuery {
        /// How many days, up to today. Left out, 30.
        days: Option<Bounded<1, 366>>,
        /// How far your clock is ahead of UTC, which decides where a day begins. Left out, the rulebook's time zone does.
        utc_offset_minutes: Option<Bounded<-840, 840>>,
    }
}

/// Read quests completed and money paid, by day
#[utoipa::path(tag = "guild", security(("read" = [])), params(ActivityQuery), responses((status = 200, body = Activity)))]
#[get("/guild/activity")]
async fn get_activity(call: Call<May<Read>, ActivityQuery>) -> ApiResult {
    let day =
        |DayOfActivity { date, quests_completed, paid }| ActivityDay { date, quests_completed, paid_coppers: paid.0 };
    call.without_deadline()
        .run(move |db, officer, query| {
            let days = query.days.map_or(30, Bounded::get).unsigned_abs();
            let offset = query.utc_offset_minutes.map(Bounded::get);
            Reply::ok(Activity { days: ledger::activity(db, officer, days, offset)?.into_iter().map(day).collect() })
        })
        .await
}
