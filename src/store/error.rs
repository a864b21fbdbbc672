//! What a failed query means.

use diesel::{
    pg::sql_state,
    result::{DatabaseErrorKind, Error as QueryError},
};

use crate::domain::{
    auth::quota::Quota,
    economy::{
        item::MAX_QUANTITY,
        ledger::{TREASURY, balance_limit},
    },
    error::{Code, Refusal},
    quest::counter::too_many_counters,
    types::value::Word,
};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A constraint that stands for a rule.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A conditional write found that what its decision read has changed, and did nothing.
    #[error("the data changed meanwhile")]
    Stale,
    /// Another request has kept its answer under this one's `Idempotency-Key`.
    #[error("the request was answered before")]
    ResponseAlreadyStored,
    /// The guild has a later edition of its rulebook than the one that the request was decided under.
    #[error("the rulebook changed meanwhile")]
    RulesChanged,
    #[error("the quota of {quota} is used up")]
    OverQuota { quota: Quota, seconds: i64 },
    /// PostgreSQL rolled the transaction back to let another one finish.
    #[error("deadlock")]
    Deadlock,
    #[error("waited too long for a lock")]
    LockTimeout,
    #[error("the database is away: {0}")]
    Unavailable(String),
    #[error("the database's disk is full: {0}")]
    DiskFull(String),
    #[error("the database is read-only: {0}")]
    ReadOnly(String),
    #[error("query failed: {0}")]
    Failed(QueryError),
}

impl From<QueryError> for Error {
    fn from(error: QueryError) -> Self {
        let (kind, info) = match &error {
            QueryError::DatabaseError(kind, info) => (kind, info),
            QueryError::RollbackErrorOnCommit { .. } | QueryError::BrokenTransactionManager => {
                return Self::Unavailable(error.to_string());
            }
            _ => return Self::Failed(error),
        };
        if let Some(refusal) = info.constraint_name().and_then(refusal_for) {
            return Self::Refused(refusal);
        }
        match (kind, info.sqlstate()) {
            (_, Some(state)) if state.to_string() == "GH001" => Self::Stale,
            (_, Some(state)) if state.to_string() == "GH002" => Self::ResponseAlreadyStored,
            (_, Some(state)) if state.to_string() == "GH003" => Self::RulesChanged,
            (_, Some(state)) if state.to_string() == "GH429" => {
                match (Quota::parse(info.message()), info.details().and_then(|seconds| seconds.parse().ok())) {
                    (Ok(quota), Some(seconds)) => Self::OverQuota { quota, seconds },
                    _ => Self::Failed(error),
                }
            }
            (_, Some(sql_state::T_R_DEADLOCK_DETECTED | sql_state::T_R_SERIALIZATION_FAILURE)) => Self::Deadlock,
            (_, Some(sql_state::LOCK_NOT_AVAILABLE)) => Self::LockTimeout,
            (_, Some(state)) if state.to_string() == "53100" => Self::DiskFull(error.to_string()),
            (DatabaseErrorKind::ReadOnlyTransaction, _) => Self::ReadOnly(error.to_string()),
            (DatabaseErrorKind::ClosedConnection, _) | (_, None) => Self::Unavailable(error.to_string()),
            // Connection exceptions, exhausted resources, operator intervention and system errors.
            (_, Some(state)) if ["08", "53", "57", "58"].iter().any(|class| state.to_string().starts_with(class)) => {
                Self::Unavailable(error.to_string())
            }
            _ => Self::Failed(error),
        }
    }
}

/// For a column that holds JSON.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Failed(QueryError::DeserializationError(error.into()))
    }
}

fn refusal_for(constraint: &str) -> Option<Refusal> {
    let external_id = |kind| Code::ExternalIdTaken.because(format!("Another {kind} already has this external_id."));
    Some(match constraint {
        "slug_taken" => Code::SlugTaken.because("Another guild already has this slug."),
        "username_taken" => Code::UsernameTaken.because("Someone in this guild already has this username."),
        "party_name_taken" => Code::NameTaken.because("Another party already has this name."),
        "hunter_external_id_taken" => external_id("hunter"),
        "party_external_id_taken" => external_id("party"),
        "quest_external_id_taken" => external_id("quest"),

        "item_name_taken" => Code::NameTaken.because("Another item already has this name."),
        "item_external_id_taken" => external_id("item"),
        "listing_external_id_taken" => external_id("listing"),
        "item_is_owned" => Code::ItemInUse.because("Someone owns this item. Take it back with an award first."),
        "item_is_sold" => Code::ItemInUse.because("The shop sells this item. Take it off sale first."),
        "counter_limit" => too_many_counters(),
        "purse_in_range" => balance_limit("A hunter's purse"),
        "holdings_quantity_check" => {
            Code::BalanceLimit.because(format!("A hunter cannot own more than {MAX_QUANTITY} of an item."))
        }
        "treasury_in_range" => balance_limit(TREASURY),
        _ => return None,
    })
}
