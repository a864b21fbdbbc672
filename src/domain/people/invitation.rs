//! A link that lets someone in: as a new hunter, or as one who exists and needs a password.

use chrono::{DateTime, Utc};

use super::hunter::HunterPower;
use crate::domain::{
    error::{Code, Refusal},
    guild::MASTER_TITLE,
    types::{
        ids::{InvitationId, UserId},
        normalize::searchable,
        text::Name,
        value::Bounded,
    },
};

/// In seconds, up to a year.
pub type Lifetime = Bounded<1, { 365 * 24 * 60 * 60 }>;
pub type Uses = Bounded<1, 1_000_000_000>;

pub const DEFAULT_SECONDS: i64 = 7 * 24 * 60 * 60;

#[derive(Debug, Clone)]
pub enum Invitee {
    /// It works once.
    Hunter(UserId),
    /// `None` is no limit.
    Anyone { power: HunterPower, uses: Option<i64> },
}

#[derive(Debug, Clone)]
pub struct Invitation {
    pub id: InvitationId,
    pub hunter: Option<UserId>,
    /// Of the hunters whom it makes.
    pub power: Option<i64>,
    pub uses_left: Option<i64>,
    pub expires_at: DateTime<Utc>,
}

/// The same for a code that is unknown, spent or expired.
/// A newcomer chooses their own name, and must not pass for the Guild Master or an officer.
pub fn check_name_is_free(name: &Name, staff: &[Name]) -> Result<(), Refusal> {
    let key = |name: &str| searchable(name).replace(' ', "");
    let wanted = key(name.as_str());
    if staff.iter().map(Name::as_str).chain([MASTER_TITLE]).any(|taken| key(taken) == wanted) {
        return Err(Code::NameTaken.because("That is the name of the Guild Master or an officer. Choose another."));
    }
    Ok(())
}

pub fn not_found() -> Refusal {
    Code::InvitationNotFound.because("This invitation is unknown, used up or expired. Ask for a new link.")
}
