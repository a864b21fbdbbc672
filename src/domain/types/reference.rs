//! `external:ID`, by which a request names a thing in place of its id.

use super::text::ExternalId;
use crate::domain::error::{Code, Refusal};

pub const PREFIX: &str = "external:";

/// What can have an external id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Hunter,
    Party,
    Quest,
    Item,
    Listing,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Hunter => "hunter",
            Self::Party => "party",
            Self::Quest => "quest",
            Self::Item => "item",
            Self::Listing => "shop item",
        }
    }

    /// The code for an external id that names none.
    pub fn not_found(self) -> Code {
        if self == Self::Hunter { Code::HunterNotFound } else { Code::NotFound }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    pub kind: Kind,
    pub id: ExternalId,
}

impl Reference {
    pub fn not_found(&self) -> Refusal {
        self.kind.not_found().because(format!("No {} has the external_id \"{}\".", self.kind.noun(), self.id))
    }
}
