//! Changing a hunter's permissions, player or retirement, and what follows from it.

use super::{
    authorization::{check_may_be_removed, check_player_may_be_set},
    revocation::revoke,
};
use crate::{
    domain::{
        auth::permission::Permissions,
        error::FieldError,
        event::Event,
        people::hunter::{Hunter, HunterKey, HunterStatus},
        quest::state::TakerKind,
        types::{
            ids::{GuildId, Snowflake, UserId},
            value::Change,
        },
    },
    service::{Db, Result, Window, auth::access::Caller, error::NO_HUNTER, write::emit_all},
    store,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct StatusChanges {
    pub permissions: Change<Permissions>,
    pub player: Change<Option<UserId>>,
    pub retired: Change<bool>,
}

pub(in crate::service) fn note_password_set_by(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    Ok(store::auth::sign_in::note_password_source(db, caller.guild, hunter, &Vec::from_iter(caller.officers()))?)
}

/// Whoever names a hunter's Discord account can sign in as them, as if they had set the password.
pub(in crate::service) fn note_discord_change(
    db: &mut Db,
    caller: &Caller,
    hunter: UserId,
    before: Option<Snowflake>,
    after: Option<Snowflake>,
) -> Result<()> {
    let (guild, is_officer) = (caller.guild, caller.own_hunter().is_some());
    if before.is_some() && before != after && store::discord::find(db, guild)?.is_some() {
        // The old account may have signed in.
        store::discord::member::forget(db, guild, hunter, caller.credential)?;
        if !is_officer {
            store::discord::member::clear_source(db, guild, hunter)?;
        }
    }
    if after.is_some() && before != after && is_officer {
        store::discord::member::note_source(db, guild, hunter, caller.officers().any(|officer| officer != hunter))?;
        note_password_set_by(db, caller, hunter)?;
    }
    Ok(())
}

/// Whether these changes give permissions to a Discord account that may be another officer's.
pub(in crate::service) fn must_unlink_discord(
    db: &mut Db,
    guild: GuildId,
    hunter: &Hunter,
    changes: &StatusChanges,
) -> Result<bool> {
    Ok(hunter.profile.discord_account().is_some()
        && changes.permissions.value().is_some_and(|new| !hunter.status.permissions.cover(*new))
        && store::discord::member::is_from_officer(db, guild, hunter.id)?
        && store::discord::find(db, guild)?.is_some())
}

/// Checks and stores a change of status, and returns the new status. The roster and the hunter must be locked.
pub(in crate::service) fn change(
    db: &mut Db,
    officer: &Caller,
    hunter: &Hunter,
    changes: &StatusChanges,
    is_new: bool,
) -> Result<HunterStatus> {
    let guild = officer.guild;
    let old = hunter.status;
    let mut new = hunter.status;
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
    let retires = new.retired && !old.retired;
    if retires {
        // A player who retires their own character keeps their account, and any permissions with it.
        if officer.rules().characters.is_none() || !officer.plays(hunter) {
            check_may_be_removed(officer, hunter, "retire")?;
        }
        hunter.check_removable(store::quest::any_held_by(db, guild, TakerKind::Hunter, hunter.id.0)?)?;
    }
    store::people::status::set(db, guild, hunter.id, new)?;
    if new.player != old.player {
        // A player does not see the events of their characters, and must learn that they have gained or lost one.
        for player in old.player.into_iter().chain(new.player) {
            let found = store::people::hunter::hunter_ref(db, guild, player)?;
            emit_all(db, officer, Vec::from_iter(found.map(|player| Event::HunterUpdated(player.into()))))?;
        }
    }
    if new.permissions != old.permissions {
        store::people::status::revoke_access_tokens(db, guild, hunter.id)?;
        revoke(db, officer, hunter, new.permissions)?;
    }
    if !old.permissions.cover(new.permissions) {
        store::people::invitation::void_personal(db, guild, &[hunter.id])?;
        // Whoever knows the password would gain the permission too.
        if store::auth::sign_in::is_password_from_officer(db, guild, hunter.id)? {
            store::auth::sign_in::set_password(db, guild, hunter.id, None, None)?;
            note_password_set_by(db, officer, hunter.id)?;
            new.has_password = false;
        }
        // So would a sign-in from a Discord account that has been unlinked, or whose bot is gone.
        if store::discord::member::is_from_officer(db, guild, hunter.id)? {
            store::people::suspension::end_sign_ins(db, guild, hunter.id)?;
            if hunter.profile.discord_account().is_none() {
                store::discord::member::clear_source(db, guild, hunter.id)?;
            }
        }
    }
    if retires {
        crate::service::quest::sign_up::withdraw(db, officer, hunter.id)?;
    }
    Ok(new)
}

fn check_player(db: &mut Db, caller: &Caller, character: UserId, player: UserId) -> Result<()> {
    let has_characters =
        !store::people::hunter::characters(db, caller.guild, caller.rules(), character, Window::DEFAULT)?
            .items
            .is_empty();
    let fault = match store::people::status::find(db, caller.guild, &HunterKey::Id(player))? {
        None => NO_HUNTER.to_owned(),
        Some(_) if player == character => "must not be the hunter's own id".to_owned(),
        Some((_, HunterStatus { player: Some(_), .. })) => {
            format!("names {player}, who is a character; a character has no characters")
        }
        Some(_) if has_characters => "cannot be set on a hunter who has characters; a character has none".to_owned(),
        Some(_) => return Ok(()),
    };
    Err(FieldError::new("player_id", fault).into())
}
