//! Why a use case failed.

use std::fmt::Display;

use crate::{
    domain::error::{Code, FieldError, Objection, Refusal},
    store,
};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{}", list(.0))]
    Invalid(Vec<FieldError>),
    /// A rulebook does not fit the guild. Only the first conflicts are listed.
    #[error("{}", list(.listed))]
    Conflict { count: usize, listed: Vec<FieldError> },
    /// A file cannot be imported. Only the first of its problems are listed.
    #[error("{}", list(.listed))]
    BadSheet { count: usize, listed: Vec<FieldError>, outline: Box<crate::spreadsheet::Outline> },
    /// The request must be authorized and parsed again: its guild has a new rulebook, or the database a new epoch.
    #[error("the rulebook changed meanwhile")]
    MustReauthorize,
    #[error("too many {what}")]
    Throttled { what: &'static str, seconds: i64 },
    /// Another writer came first; the work may be done again.
    #[error(transparent)]
    Contended(store::Error),
    /// Too much is waiting, for a lock or for a permit.
    #[error("too busy")]
    Busy,
    #[error("the database is away: {0}")]
    Unavailable(String),
    /// Its disk is full, or it is read-only.
    #[error(transparent)]
    Unwritable(store::Error),
    #[error("{0}")]
    Internal(String),
}

fn list(errors: &[FieldError]) -> String {
    errors.iter().map(|error| format!("{} {}", error.field, error.message)).collect::<Vec<_>>().join("; ")
}

impl Error {
    pub fn internal(cause: impl Display) -> Self {
        Self::Internal(cause.to_string())
    }

    pub fn not_found(kind: &str, id: impl Display) -> Self {
        Code::NotFound.because(format!("There is no {kind} {id}.")).into()
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Refused(refusal) => Self::Refused(refusal),
            store::Error::Stale | store::Error::ResponseAlreadyStored | store::Error::Deadlock => {
                Self::Contended(error)
            }
            store::Error::RulesChanged => Self::MustReauthorize,
            store::Error::OverQuota { quota, seconds } => Self::Throttled { what: quota.what(), seconds },
            store::Error::LockTimeout => Self::Busy,
            store::Error::Unavailable(cause) => Self::Unavailable(cause),
            store::Error::DiskFull(_) | store::Error::ReadOnly(_) => Self::Unwritable(error),
            store::Error::Failed(_) => Self::internal(error),
        }
    }
}

impl From<FieldError> for Error {
    fn from(error: FieldError) -> Self {
        Self::Invalid(vec![error])
    }
}

impl From<Objection> for Error {
    fn from(objection: Objection) -> Self {
        match objection {
            Objection::Refused(refusal) => refusal.into(),
            Objection::Invalid(error) => error.into(),
        }
    }
}

pub fn unauthorized(detail: &str) -> Refusal {
    Code::Unauthorized.because(detail)
}

pub(super) const NO_HUNTER: &str = "names no hunter of this guild";

pub(super) fn refuse_any(faults: impl IntoIterator<Item = FieldError>) -> Result<()> {
    let faults = Vec::from_iter(faults.into_iter().take(100));
    if faults.is_empty() { Ok(()) } else { Err(Error::Invalid(faults)) }
}
