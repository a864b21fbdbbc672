//! What an edit or an import changed about a hunter. It is only for notices, and in no event's data.

use crate::domain::{
    economy::money::Coppers,
    guild::rulebook::Rules,
    people::hunter::{Hunter, Profile},
    types::text::{Name, Username},
};

/// Each pair is the value before and after.
#[derive(Debug, Clone)]
pub struct HunterEdit {
    pub hunter_id: i64,
    pub rules: Rules,
    pub is_renamed: bool,
    pub new_username: Option<Username>,
    pub power: (i64, i64),
    pub renown: (i64, i64),
    pub changes_profile: bool,
    pub retired: (bool, bool),
    pub purse: (Coppers, Coppers),
    pub party: Option<PartyEdit>,
}

#[derive(Debug, Clone)]
pub enum PartyEdit {
    Joined(Name),
    Left,
    /// They stay in it, and others come or go.
    Regrouped,
}

impl HunterEdit {
    pub fn new(before: &Hunter, new: &Profile, is_retired: bool) -> Self {
        let old = &before.profile;
        Self {
            hunter_id: before.id.0,
            rules: new.power.rules().clone(),
            is_renamed: old.name != new.name,
            new_username: (old.username != new.username).then(|| new.username.clone()),
            power: (old.power.points(), new.power.points()),
            renown: (old.renown, new.renown),
            changes_profile: old.gender != new.gender || old.age != new.age || old.fields != new.fields,
            retired: (before.status.retired, is_retired),
            purse: (before.money, before.money),
            party: None,
        }
    }
}
