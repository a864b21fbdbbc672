//! Which guild a key of a batch belongs to.

use crate::domain::{guild::rulebook::Rules, types::ids::GuildId};

/// A guild, and the edition of its rulebook under which a request is decided.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub guild: GuildId,
    pub rules: &'a Rules,
}

impl PartialEq for Scope<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.guild == other.guild && self.rules.number == other.rules.number
    }
}
