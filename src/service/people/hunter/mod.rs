//! Managing hunters.

mod get;
pub mod lookup;

use chrono::{DateTime, Utc};

pub(in crate::service) use self::lookup::{find, lock};
pub use self::{get::GetHunter, lookup::PublicProfile};
use super::{
    approval, authorization, revocation,
    status::{self, StatusChanges},
    suspension,
};
pub use crate::store::people::hunter::HunterFilter;
use crate::{
    domain::{
        auth::{
            permission::{Permission, Permissions},
            quota::QuotaUse,
        },
        change_set::{ChangeSet, HeroChange},
        economy::{
            item::{ItemMove, NamedItemQuantity},
            ledger::{Account, Movement, TransferKind},
            money::Coppers,
        },
        event::{Event, GrowthEvent, HunterEdit, HunterEvent, HunterRef},
        guild::rulebook::PowerAndRenown,
        people::{
            hunter::{Hunter, HunterStatus, Profile, ProfileChanges},
            invitation::check_name_is_free,
        },
        quest::state::{TakenBy, TakerKind},
        types::{
            ids::{GuildId, UserId},
            value::Change,
        },
    },
    service::{
        Db, Page, Result, Window,
        auth::{
            access::{
                Caller, May, PlayerOr, SelfOr,
                need::{Read, Roster},
                require_hunter,
            },
            password::PasswordHash,
        },
        context::AppContext,
        write::{Precondition, commit_changes, emit, in_transaction},
    },
    store,
};

pub fn create(
    db: &mut Db,
    officer: &May<Roster>,
    profile: &Profile,
    status: &StatusChanges,
    password: Option<&PasswordHash>,
) -> Result<Hunter> {
    let player = status.player.value().copied().flatten();
    if profile.power_and_renown() != (PowerAndRenown { power: officer.rules().min_power(), renown: 0 }) {
        officer.check_impartial(None, player)?;
    }
    in_transaction(db, officer, |db| {
        if player.is_some() {
            store::db::transaction::lock_roster(db, officer.guild)?;
        }
        let hunter = enrol(db, officer.guild, profile, password)?;
        if password.is_some() {
            status::note_password_set_by(db, officer, hunter.id)?;
            revocation::record(db, officer, &[(hunter.id, None)])?;
        }
        status::note_discord_change(db, officer, hunter.id, None, profile.discord_account())?;
        let mut status = status::change(db, officer, &hunter, status, true)?;
        emit(db, officer, Event::HunterCreated(hunter.hunter_ref().into()))?;
        if player.is_some() {
            suspension::suspend_characters(db, officer)?;
            status.suspended = suspension::is_suspended(db, officer, hunter.id)?;
        }
        Ok(Hunter { status, ..hunter })
    })
}

pub(in crate::service) fn enrol(
    db: &mut Db,
    guild: GuildId,
    profile: &Profile,
    password: Option<&PasswordHash>,
) -> Result<Hunter> {
    let id = store::people::hunter::insert(db, guild, profile, password.map(|hash| hash.0.as_str()))?;
    let status = HunterStatus { has_password: password.is_some(), ..HunterStatus::default() };
    Ok(Hunter { id, profile: profile.clone(), money: Coppers(0), party: None, status, note: None })
}

pub fn characters(db: &mut Db, who: &SelfOr<Read>, window: Window) -> Result<Page<Hunter>> {
    require_hunter(db, who, who.hunter())?;
    Ok(store::people::hunter::characters(db, who.guild, who.rules(), who.hunter(), window)?)
}

/// Lists the hunters who are not retired, suspended or pending, each with when their player last played a session.
pub fn members(
    db: &mut Db,
    caller: &Caller,
    part_of_name: String,
    window: Window,
) -> Result<Page<(Option<DateTime<Utc>>, PublicProfile)>> {
    let played = store::quest::seating::last_played(db, caller.guild)?;
    let filter = HunterFilter {
        part_of_name,
        retired: Some(false),
        suspended: Some(false),
        pending: Some(false),
        ..HunterFilter::default()
    };
    Ok(store::people::hunter::list(db, caller.guild, caller.rules(), &filter, window)?
        .map(|hunter| (played.of(&hunter), PublicProfile::of(hunter, caller))))
}

pub fn list(db: &mut Db, officer: &May<Read>, filter: &HunterFilter, window: Window) -> Result<Page<Hunter>> {
    Ok(store::people::hunter::list(db, officer.guild, officer.rules(), filter, window)?)
}

pub struct HunterChanges {
    pub profile: ProfileChanges,
    pub status: StatusChanges,
    pub suspended: Change<bool>,
    /// Setting or clearing it ends the hunter's sign-ins.
    pub password: Change<Option<PasswordHash>>,
}

/// A player may edit a character's profile, rename one who is pending, and retire one.
fn check_players_own(db: &mut Db, caller: &Caller, hunter: &Hunter, changes: &HunterChanges) -> Result<()> {
    let HunterChanges { profile, status: StatusChanges { permissions, player, retired }, suspended, password } =
        changes;
    let ProfileChanges {
        username,
        name,
        power,
        renown,
        gender,
        age,
        external_id,
        other_external_ids,
        metadata,
        fields: _,
    } = profile;
    let rest_is_kept = [
        username.is_kept(),
        power.is_kept(),
        renown.is_kept(),
        gender.is_kept(),
        age.is_kept(),
        external_id.is_kept(),
        other_external_ids.is_kept(),
        metadata.is_kept(),
        permissions.is_kept(),
        player.is_kept(),
        suspended.is_kept(),
        password.is_kept(),
    ];
    if rest_is_kept.contains(&false) || !caller.plays(hunter) {
        return caller.require(Permission::Roster, "change more than their own character's profile");
    }
    if hunter.status.retired && *retired == Change::Set(false) {
        return caller.require(Permission::Roster, "bring a retired character back");
    }
    match name.value().filter(|name| **name != hunter.profile.name) {
        Some(name) if hunter.status.pending => {
            Ok(check_name_is_free(name, &store::people::status::staff_names(db, caller.guild)?)?)
        }
        Some(_) => caller.require(Permission::Roster, "rename a character who is in play"),
        None => Ok(()),
    }
}

pub fn update(
    db: &mut Db,
    context: &AppContext,
    officer: &PlayerOr<Roster>,
    changes: &HunterChanges,
    if_match: Precondition<Hunter>,
) -> Result<Hunter> {
    let guild = officer.guild;
    let id = officer.hunter();
    let as_player = !officer.uses(Permission::Roster);
    let work = |db: &mut Db| {
        store::db::transaction::lock_roster(db, guild)?;
        // Read again under the locks, since a quest may bring renown and power at any time.
        if let Some(party) = find(db, officer, id)?.party {
            store::people::party::touch(db, guild, party.id)?;
        }
        lock(db, officer, id)?;
        let before = find(db, officer, id)?;
        if as_player {
            check_players_own(db, officer, &before, changes)?;
        }
        if_match(Some(&before))?;
        let mut profile = before.profile.changed(&changes.profile)?;
        authorization::check_profile(officer, &before, &profile)?;
        if changes.profile.external_id.is_kept() && status::must_unlink_discord(db, guild, &before, &changes.status)? {
            profile.external_id = None;
        }
        status::note_discord_change(db, officer, id, before.profile.discord_account(), profile.discord_account())?;
        revocation::record(db, officer, &revocation::new_external_ids(&before, &profile))?;
        // First, since it ends their personal link, and invitations come before quests in the lock order.
        if let Change::Set(password) = &changes.password {
            authorization::check_password_may_be_set(officer, &before)?;
            store::auth::sign_in::set_password(db, guild, id, password.as_ref().map(|hash| hash.0.as_str()), None)?;
            status::note_password_set_by(db, officer, id)?;
            if password.is_some() {
                revocation::record(db, officer, &[(id, None)])?;
            }
        }
        match changes.suspended {
            Change::Set(true) => suspension::suspend(db, officer, &before)?,
            Change::Set(false) => suspension::reinstate(db, officer, &before)?,
            Change::Keep => {}
        }
        let mut status = status::change(db, officer, &before, &changes.status, false)?;
        before.check_power(&profile.power)?;
        let hunter_ref = HunterRef::new(id, &profile.name, &profile.external_id);
        let edit = Some(Box::new(HunterEdit::new(&before, &profile, status.retired)));
        let mut events = vec![Event::HunterUpdated(HunterEvent { edit, ..hunter_ref.clone().into() })];
        if profile.renown > before.profile.renown && profile.power.points() > before.profile.power.points() {
            events.push(GrowthEvent::of(hunter_ref, &profile.power));
        }
        let renamed = profile.name != before.profile.name;
        let party = before.party.as_ref().filter(|_| renamed || profile.power != before.profile.power);

        store::people::hunter::update(db, guild, id, &profile)?;
        if let Some(party) = party {
            events.extend(
                store::people::party::find(db, guild, officer.rules(), party.id)?
                    .map(|party| Event::PartyUpdated((&party).into())),
            );
        }
        if renamed {
            let holder = TakenBy { kind: TakerKind::Hunter, id: id.0, name: profile.name.clone() };
            store::quest::rename_holder(db, guild, &holder)?;
        }
        if let Change::Set(password) = &changes.password {
            status.has_password = password.is_some();
        }
        let has_new_player = status.player != before.status.player;
        let mut hunter = Hunter { profile, status, ..before };
        if hunter.note.is_some() && officer.plays(&hunter) && !status.retired {
            events.push(approval::submit(db, officer, &mut hunter)?);
        }
        let quota = as_player.then(|| QuotaUse::action_of(hunter.player()));
        commit_changes(db, officer, &ChangeSet { events, quota, ..ChangeSet::default() })?;
        if has_new_player {
            suspension::suspend_characters(db, officer)?;
        }
        hunter.status.suspended = suspension::is_suspended(db, officer, id)?;
        Ok(hunter)
    };
    context.auth_cache.invalidate_after(|| in_transaction(db, officer, work))
}

pub fn delete(
    db: &mut Db,
    context: &AppContext,
    officer: &May<Roster>,
    id: UserId,
    if_match: Precondition<Hunter>,
) -> Result<()> {
    let guild = officer.guild;
    let work = |db: &mut Db| {
        store::db::transaction::lock_roster(db, guild)?;
        lock(db, officer, id)?;
        let on_quest = store::quest::any_held_by(db, guild, TakerKind::Hunter, id.0)?;
        let hunter = find(db, officer, id)?;
        if_match(Some(&hunter))?;
        authorization::check_may_be_removed(officer, &hunter, "delete")?;
        hunter.check_removable(on_quest)?;
        remove(db, officer, &hunter, Account::Treasury)
    };
    context.auth_cache.invalidate_after(|| in_transaction(db, officer, work))
}

/// Deletes a hunter who is locked, in no party and on no quest. Their money goes to `payee`, and their items are lost.
pub(super) fn remove(db: &mut Db, officer: &Caller, hunter: &Hunter, payee: Account) -> Result<()> {
    let guild = officer.guild;
    let id = hunter.id;
    let name = &hunter.profile.name;
    revocation::revoke(db, officer, hunter, Permissions::NONE)?;

    let hero = store::hero::lock(db, guild, id)?;
    crate::service::quest::sign_up::withdraw(db, officer, id)?;
    crate::service::quest::host::stop_hosting(db, officer, id)?;
    let balance = store::economy::ledger::lock_purse(db, guild, id)?;
    let purse = Account::Hunter { id, name: name.clone() };
    let memo = format!("{name} left the guild");
    let lost = store::economy::item::bag(db, guild, id, 0, None)?.into_iter().map(|lot| ItemMove {
        kind: TransferKind::Forfeit,
        hunter: id,
        lot: NamedItemQuantity { quantity: -lot.quantity, ..lot },
        memo: Some(memo.clone()),
    });
    let change_set = ChangeSet {
        items: lost.collect(),
        transfers: vec![Movement::new(TransferKind::Forfeit, purse, payee, balance, &memo)],
        heroes: Vec::from_iter(hero.map(|(_, version)| HeroChange { hunter: id, was: Some(version), hero: None })),
        ..ChangeSet::with_event(Event::HunterDeleted(hunter.hunter_ref().into()))
    };
    commit_changes(db, officer, &change_set)?;
    Ok(store::people::hunter::delete(db, guild, id)?)
}
