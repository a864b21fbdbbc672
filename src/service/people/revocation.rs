//! Ending the access that an officer gave out, when they lose the permission to give it.

use super::hunter::lookup::{find, lock};
use crate::{
    domain::{
        auth::permission::{Permission, Permissions},
        event::Event,
        people::hunter::{Hunter, OtherExternalIds, Profile},
        types::{ids::UserId, text::ExternalId},
    },
    service::{Db, Result, auth::access::Caller, webhook, write::emit_all},
    store::{self, auth::officer_credentials},
};

/// A hunter's external id or, with `None`, their password. Whoever has it can act as them.
pub(in crate::service) type Credential = (UserId, Option<ExternalId>);

/// The external ids that a change gives to an existing hunter.
pub(in crate::service) fn new_external_ids(before: &Hunter, after: &Profile) -> Vec<Credential> {
    let old = &before.profile;
    let is_new = |id: &&ExternalId| old.external_id.as_ref() != Some(*id) && !old.other_external_ids.contains(id);
    // A Discord account signs in only once it is the first.
    let newly_linked = after.discord_account().is_some_and(|account| old.discord_account() != Some(account));
    let first = after.external_id.iter().filter(|id| newly_linked || is_new(id));
    first.chain(after.other_external_ids.iter().filter(is_new)).map(|id| (before.id, Some(id.clone()))).collect()
}

/// Call it after storing credentials that the caller chose.
pub(in crate::service) fn record(db: &mut Db, caller: &Caller, credentials: &[Credential]) -> Result<()> {
    Ok(officer_credentials::record(db, caller.guild, credentials, &Vec::from_iter(caller.officers()))?)
}

/// `left` is what the officer may still do, and none if they are suspended or deleted. They and the roster must be locked.
pub(super) fn revoke(db: &mut Db, caller: &Caller, officer: &Hunter, left: Permissions) -> Result<()> {
    store::people::status::revoke_issued_by(db, caller.guild, officer.id, left)?;
    if !left.cover(officer.status.permissions) {
        revoke_credentials(db, caller, officer, left)?;
    }
    webhook::pause_issued_by(db, caller, officer.id, left)
}

/// Clears the credentials with which the officer would keep something that they are losing.
fn revoke_credentials(db: &mut Db, caller: &Caller, officer: &Hunter, left: Permissions) -> Result<()> {
    let loses = |permission| officer.status.permissions.allows(permission) && !left.allows(permission);
    let loses_accounts = loses(Permission::Roster) || loses(Permission::Act);
    let mut events = Vec::new();
    for credentials in officer_credentials::set_by(db, caller.guild, officer.id)?.chunk_by(|a, b| a.0 == b.0) {
        let Some(&(id, _)) = credentials.first() else { continue };
        lock(db, caller, id)?;
        let mut hunter = find(db, caller, id)?;
        if loses_accounts || !left.cover(hunter.status.permissions) {
            clear(db, caller, &mut hunter, credentials)?;
            events.push(Event::HunterUpdated(hunter.hunter_ref().into()));
        }
    }
    if events.is_empty() { Ok(()) } else { emit_all(db, caller, events) }
}

/// Also ends what the officer could have made with them: sign-ins, a calendar link and a link to Discord.
fn clear(db: &mut Db, caller: &Caller, hunter: &mut Hunter, credentials: &[Credential]) -> Result<()> {
    let (guild, id, profile) = (caller.guild, hunter.id, &mut hunter.profile);
    let is_theirs = |external_id: &ExternalId| credentials.iter().any(|(_, set)| set.as_ref() == Some(external_id));
    if credentials.contains(&(id, None)) {
        store::auth::sign_in::set_password(db, guild, id, None, None)?;
        if profile.discord_account().is_some() && store::discord::find(db, guild)?.is_some() {
            profile.external_id = None;
        }
    }
    profile.external_id.take_if(|first| is_theirs(&*first));
    let others = profile.other_external_ids.iter().filter(|other| !is_theirs(other));
    profile.other_external_ids = OtherExternalIds::stored(others.cloned().collect());
    store::people::hunter::update(db, guild, id, profile)?;
    store::people::suspension::end_sign_ins(db, guild, id)?;
    store::quest::calendar_link::delete(db, guild, id)?;
    Ok(officer_credentials::record(db, guild, credentials, &[])?)
}
