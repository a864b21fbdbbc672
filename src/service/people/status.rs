//! Who may change what of a hunter's account and station, and what follows when their permissions change.

use crate::{
    domain::{
        auth::permission::{Permission, Permissions},
        error::FieldError,
        people::hunter::{Hunter, HunterKey, HunterStatus, Profile},
        quest::state::TakerKind,
        types::{ids::UserId, value::Change},
    },
    service::{
        Db, Result, Window,
        auth::access::{Caller, forbidden},
    },
    store,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct StatusChanges {
    pub permissions: Change<Permissions>,
    pub player: Change<Option<UserId>>,
    pub retired: Change<bool>,
}

/// The checks on a change of profile, by an edit or by an import.
pub(in crate::service) fn check_profile(officer: &Caller, before: &Hunter, after: &Profile) -> Result<()> {
    let (old, HunterStatus { permissions, player, .. }) = (&before.profile, before.station);
    if old.username != after.username || old.external_id != after.external_id {
        officer.require_all_of(permissions, "change the username or external_id of", &old.name)?;
    }
    // A bot takes whoever has the external id for this hunter.
    if old.external_id != after.external_id {
        officer.require(Permission::Act, "change an existing hunter's external_id")?;
    }
    if old.might() != after.might() {
        officer.check_impartial(Some(before.id), player)?;
    }
    Ok(())
}

/// Whoever can set a password, or hand out a link that does, can be that hunter.
pub(in crate::service) fn check_password_may_be_set(officer: &Caller, hunter: &Hunter) -> Result<()> {
    officer.require(Permission::Act, "set an existing hunter's password or make their personal link")?;
    officer.require_all_of(hunter.station.permissions, "set the password of, or invite,", &hunter.profile.name)
}

pub(in crate::service) fn note_password_set_by(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    Ok(store::auth::sign_in::note_password_source(db, caller.guild, hunter, &Vec::from_iter(caller.officers()))?)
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

/// `verb` is "delete" or "retire".
pub(in crate::service) fn check_may_be_removed(caller: &Caller, hunter: &Hunter, verb: &str) -> Result<()> {
    if hunter.station.permissions == Permissions::NONE {
        return Ok(());
    }
    caller.require_master_in_person(&format!("{verb} {}, who is an officer", hunter.profile.name))
}

/// Checks and makes a change of station, and gives the new one. The roster and the hunter must be locked.
pub(in crate::service) fn change(
    db: &mut Db,
    officer: &Caller,
    hunter: &Hunter,
    changes: &StatusChanges,
    is_new: bool,
) -> Result<HunterStatus> {
    let (guild, old, mut new) = (officer.guild, hunter.station, hunter.station);
    changes.permissions.apply(&mut new.permissions);
    changes.player.apply(&mut new.player);
    changes.retired.apply(&mut new.retired);
    if new == old {
        return Ok(old);
    }
    if new.permissions != old.permissions {
        officer.require_master_in_person("set permissions")?;
    }
    if new.player != old.player && !is_new {
        check_player_may_be_set(officer, new.player.is_some())?;
    }
    if let Some(player) = new.player {
        let field = if new.player == old.player { "permissions" } else { "player_id" };
        if new.permissions != Permissions::NONE {
            return Err(
                FieldError::new(field, "would make a character an officer; a character has no permissions").into()
            );
        }
        check_player(db, officer, hunter.id, player)?;
    }
    if new.retired && !old.retired {
        check_may_be_removed(officer, hunter, "retire")?;
        hunter.may_leave_play(store::quest::any_held_by(db, guild, TakerKind::Hunter, hunter.id.0)?)?;
        crate::service::quest::sign_up::withdraw(db, officer, hunter.id)?;
    }
    store::people::status::set(db, guild, hunter.id, new)?;
    if new.permissions != old.permissions {
        store::people::status::outdate_tokens(db, guild, hunter.id)?;
        store::people::status::end_what_they_made(db, guild, hunter.id, new.permissions)?;
        crate::service::webhook::pause_beyond(db, officer, hunter.id, new.permissions)?;
    }
    if !old.permissions.cover(new.permissions) {
        store::people::invitation::void_personal(db, guild, &[hunter.id])?;
        // Whoever knows the password would gain the permission too.
        if store::auth::sign_in::is_password_from_officer(db, guild, hunter.id)? {
            store::auth::sign_in::set_password(db, guild, hunter.id, None, None)?;
            note_password_set_by(db, officer, hunter.id)?;
            new.has_password = false;
        }
    }
    Ok(new)
}

fn check_player(db: &mut Db, caller: &Caller, character: UserId, player: UserId) -> Result<()> {
    let has_characters =
        !store::people::hunter::characters(db, caller.guild, caller.rules(), character, Window::DEFAULT)?
            .items
            .is_empty();
    let fault = match store::people::status::find(db, caller.guild, &HunterKey::Id(player))? {
        None => format!("names {player}, which is no hunter"),
        Some(_) if player == character => "must not be the hunter's own id".to_owned(),
        Some((_, HunterStatus { player: Some(_), .. })) => {
            format!("names {player}, who is a character; a character has no characters")
        }
        Some(_) if has_characters => "cannot be set on a hunter who has characters; a character has none".to_owned(),
        Some(_) => return Ok(()),
    };
    Err(FieldError::new("player_id", fault).into())
}
