//! A player makes a character.

use super::{approval, hunter};
use crate::{
    domain::{
        auth::quota::QuotaUse,
        change_set::ChangeSet,
        event::Event,
        people::{
            character::{FieldChanges, FieldValues, character_username},
            hunter::{Hunter, HunterPower, Profile},
            invitation::check_name_is_free,
        },
        types::text::{Name, Username},
    },
    service::{
        Db, Result,
        auth::access::{Caller, Player, forbidden},
        write::{commit_changes, in_transaction},
    },
    store,
};

pub fn create(db: &mut Db, caller: &Player, name: &Name, fields: &FieldChanges) -> Result<Hunter> {
    let (guild, rules) = (caller.guild, caller.rules());
    let character_rules = rules.require_characters()?;
    let fields = FieldValues::default().changed(fields, rules)?;
    in_transaction(db, caller, |db| {
        // So that the player's characters are counted and made one at a time.
        store::db::transaction::lock_roster(db, guild)?;
        let player = player_of(db, caller)?;
        player.check_not_suspended()?;
        character_rules.check_room(store::people::character::count_active(db, guild, player.id)?)?;
        check_name_is_free(name, &store::people::status::staff_names(db, guild)?)?;

        let username = free_username(db, caller, &character_username(player.profile.username.as_str(), name))?;
        let power = HunterPower::stored(rules.min_power(), rules);
        let profile =
            Profile { fields: fields.clone(), ..Profile::new(username, name.clone(), Some(power), None, rules)? };
        let mut character = hunter::enrol(db, guild, &profile, None)?;
        character.status.player = Some(player.id);
        store::people::status::set(db, guild, character.id, character.status)?;

        // A player does not see the events of their characters, and must learn that they have gained one.
        let mut events =
            vec![Event::HunterCreated(character.hunter_ref().into()), Event::HunterUpdated(player.hunter_ref().into())];
        if character_rules.needs_approval {
            events.push(approval::submit(db, caller, &mut character)?);
        }
        let quota = Some(QuotaUse::creation_by(player.id));
        commit_changes(db, caller, &ChangeSet { events, quota, ..ChangeSet::default() })?;
        Ok(character)
    })
}

/// The caller's hunter or, if they act as a character, its player.
fn player_of(db: &mut Db, caller: &Player) -> Result<Hunter> {
    let own = hunter::find(db, caller, caller.hunter())?;
    match own.status.player {
        None => Ok(own),
        Some(player) if caller.acts_as().is_some() => hunter::find(db, caller, player),
        Some(_) => Err(forbidden("A character has no characters. Sign in as their player.")),
    }
}

fn free_username(db: &mut Db, caller: &Caller, wanted: &str) -> Result<Username> {
    let mut username = wanted.to_owned();
    while store::auth::sign_in::account_named(db, caller.guild, &username)?.is_some() {
        username = format!("{wanted}-{}", rand::random::<u16>());
    }
    Ok(Username::stored(&username))
}
