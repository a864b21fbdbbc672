//! The reference to a hunter that events hold.

use crate::domain::{
    people::hunter::Hunter,
    types::{
        ids::UserId,
        text::{ExternalId, Name},
    },
};

/// A hunter or the Guild Master.
#[derive(Debug, Clone)]
pub struct HunterRef {
    pub id: UserId,
    pub name: Name,
    pub external_id: Option<ExternalId>,
}

impl HunterRef {
    pub fn new(id: UserId, name: &Name, external_id: &Option<ExternalId>) -> Self {
        Self { id, name: name.clone(), external_id: external_id.clone() }
    }
}

impl Hunter {
    pub fn hunter_ref(&self) -> HunterRef {
        HunterRef::new(self.id, &self.profile.name, &self.profile.external_id)
    }
}
