//! Who may change what of an existing hunter. Edits, imports and invitations share these checks.

use crate::{
    domain::{
        auth::permission::{Permission, Permissions},
        people::hunter::{Hunter, HunterStatus, Profile},
    },
    service::{
        Result,
        auth::access::{Caller, forbidden},
    },
};

/// Checks a change of profile.
pub(in crate::service) fn check_profile(officer: &Caller, before: &Hunter, after: &Profile) -> Result<()> {
    let old = &before.profile;
    let HunterStatus { permissions, player, .. } = before.status;
    let changes_ids = old.external_id != after.external_id || old.other_external_ids != after.other_external_ids;
    if old.username != after.username || changes_ids {
        officer.require_all_of(permissions, "change the username or external_id of", &old.name)?;
    }
    // A bot treats whoever has the external id as this hunter.
    if changes_ids {
        officer.require(Permission::Act, "change an existing hunter's external_id")?;
    }
    if old.power_and_renown() != after.power_and_renown() {
        officer.check_impartial(Some(before.id), player)?;
    }
    Ok(())
}

/// Whoever can set a password, or hand out a link that does, can sign in as that hunter.
pub(in crate::service) fn check_password_may_be_set(officer: &Caller, hunter: &Hunter) -> Result<()> {
    officer.require(Permission::Act, "set an existing hunter's password or make their personal link")?;
    officer.require_all_of(hunter.status.permissions, "set the password of, or invite,", &hunter.profile.name)
}

/// Checks setting or clearing an existing hunter's `player_id`. A player acts as their character without any
/// permission, so an officer who could name any account as the player would keep that access after losing their own.
pub(in crate::service) fn check_player_may_be_set(caller: &Caller, gets_a_player: bool) -> Result<()> {
    caller.require(Permission::Act, "change an existing hunter's player_id")?;
    if gets_a_player && caller.own_hunter().is_some() {
        return Err(forbidden("Only the Guild Master or an API key may give an existing hunter a player."));
    }
    Ok(())
}

/// `verb` is one such as "delete" or "suspend".
pub(in crate::service) fn check_may_be_removed(caller: &Caller, hunter: &Hunter, verb: &str) -> Result<()> {
    if hunter.status.permissions == Permissions::NONE {
        return Ok(());
    }
    caller.require_master_in_person(&format!("{verb} {}, who is an officer", hunter.profile.name))
}
