//! Invitations: links that create a hunter, or set an existing hunter's password.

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
    /// A personal link, which works once.
    Hunter(UserId),
    /// `uses` is `None` for no limit.
    Anyone { power: HunterPower, uses: Option<i64> },
}

#[derive(Debug, Clone)]
pub struct Invitation {
    pub id: InvitationId,
    pub hunter: Option<UserId>,
    /// The power of the hunters that it creates.
    pub power: Option<i64>,
    pub uses_left: Option<i64>,
    pub expires_at: DateTime<Utc>,
}

/// Refuses a newcomer's name if it could pass for that of the Guild Master or an officer.
pub fn check_name_is_free(name: &Name, staff: &[Name]) -> Result<(), Refusal> {
    if staff.iter().map(Name::as_str).chain([MASTER_TITLE]).any(|taken| could_pass_for(name.as_str(), taken)) {
        return Err(Code::NameTaken.because("That is the name of the Guild Master or an officer. Choose another."));
    }
    Ok(())
}

/// Compares letters and digits by sound and by shape: the Cyrillic "с" is transliterated as "s", but looks like "c".
fn could_pass_for(name: &str, other: &str) -> bool {
    let by_shape = |name: &str| letters_and_digits(&unicode_security::skeleton(name).collect::<String>());
    let letters = letters_and_digits(name);
    if letters.is_empty() {
        return searchable(name) == searchable(other);
    }
    letters == letters_and_digits(other) || by_shape(name) == by_shape(other)
}

/// In lowercase ASCII. Symbols are dropped first, since `deunicode` would spell out an emoji.
fn letters_and_digits(name: &str) -> String {
    let letters = searchable(name).replace(|c: char| !c.is_alphanumeric(), "");
    deunicode::deunicode(&letters).replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase()
}

/// The same refusal for a code that is unknown, used up or expired.
pub fn not_found() -> Refusal {
    Code::InvitationNotFound.because("This invitation is unknown, used up or expired. Ask for a new link.")
}
