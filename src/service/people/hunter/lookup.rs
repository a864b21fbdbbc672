//! What other features need of one hunter.

use crate::{
    domain::{
        auth::permission::Permission,
        event::HunterRef,
        people::{
            character::FieldValues,
            hunter::{Hunter, HunterPower, Membership},
        },
        types::{
            ids::UserId,
            text::{ExternalId, Name},
        },
    },
    service::{Db, Error, Result, auth::access::Caller},
    store,
};

/// What every member may know of a hunter.
pub struct PublicProfile {
    pub id: UserId,
    pub name: Name,
    pub power: HunterPower,
    pub party: Option<Membership>,
    pub fields: FieldValues,
    /// Only for someone with `read`.
    pub external_id: Option<ExternalId>,
}

impl PublicProfile {
    pub(in crate::service) fn of(Hunter { id, profile, party, .. }: Hunter, reader: &Caller) -> Self {
        let external_id = profile.external_id.filter(|_| reader.uses(Permission::Read));
        let fields = profile.fields.shown(reader.rules());
        Self { id, fields, name: profile.name, power: profile.power, party, external_id }
    }
}

pub(in crate::service) fn find(db: &mut Db, caller: &Caller, id: UserId) -> Result<Hunter> {
    store::people::hunter::find(db, caller.guild, caller.rules(), id)?.ok_or_else(|| Error::not_found("hunter", id))
}

pub(in crate::service) fn lock(db: &mut Db, caller: &Caller, id: UserId) -> Result<HunterRef> {
    store::people::hunter::lock(db, caller.guild, id)?.ok_or_else(|| Error::not_found("hunter", id))
}
