//! Managing hunters.

use super::{
    Db, Error, Page, Result, Window,
    access::{
        Caller, Confidant, May,
        need::{Read, Roster},
    },
    hall::Hall,
    password::PasswordHash,
    write::{Precondition, announce, enact, manage},
};
pub use crate::store::hunter::HunterFilter;
use crate::{
    rules::{
        event::{Event, GrowthEvent, HunterEvent},
        hunter::{Hunter, Profile, ProfileChanges},
        ids::UserId,
        ledger::{Account, Movement, TransferKind},
        money::Coppers,
        outcome::{HeroChange, Outcome},
        progress::{TakenBy, TakerKind},
        text::Name,
        value::Change,
    },
    store,
};

pub fn create(
    db: &mut Db,
    officer: &May<Roster>,
    profile: &Profile,
    password: Option<&PasswordHash>,
) -> Result<Hunter> {
    manage(db, officer, |db| {
        let id = store::hunter::insert(db, officer.guild, profile, password.map(|hash| hash.0.as_str()))?;
        announce(db, officer, Event::HunterCreated(HunterEvent::new(id, &profile.name)))?;
        Ok(Hunter { id, profile: profile.clone(), money: Coppers(0), party: None })
    })
}

pub fn get(db: &mut Db, who: &Confidant<Read>) -> Result<Hunter> {
    find(db, who, who.hunter())
}

pub(super) fn find(db: &mut Db, caller: &Caller, id: UserId) -> Result<Hunter> {
    store::hunter::find(db, caller.guild, caller.rules(), id)?.ok_or_else(|| Error::not_found("hunter", id))
}

/// Gives the hunter's name.
pub(super) fn lock(db: &mut Db, caller: &Caller, id: UserId) -> Result<Name> {
    store::hunter::lock(db, caller.guild, id)?.ok_or_else(|| Error::not_found("hunter", id))
}

pub fn list(db: &mut Db, officer: &May<Read>, filter: &HunterFilter, window: Window) -> Result<Page<Hunter>> {
    Ok(store::hunter::list(db, officer.guild, officer.rules(), filter, window)?)
}

pub struct HunterChanges {
    pub profile: ProfileChanges,
    /// Setting or clearing it ends the hunter's sign-ins.
    pub password: Change<Option<PasswordHash>>,
}

pub fn update(
    db: &mut Db,
    hall: &Hall,
    officer: &May<Roster>,
    id: UserId,
    changes: &HunterChanges,
    precondition: Precondition<Hunter>,
) -> Result<Hunter> {
    let guild = officer.guild;
    let work = |db: &mut Db| {
        store::transaction::lock_roster(db, guild)?;
        // Read again under the locks, since a quest may bring renown and power at any time.
        if let Some(party) = find(db, officer, id)?.party {
            store::party::touch(db, guild, party.id)?;
        }
        lock(db, officer, id)?;
        let before = find(db, officer, id)?;
        precondition(Some(&before))?;
        let profile = before.profile.changed(&changes.profile)?;
        before.may_have(profile.power)?;
        let mut events = vec![Event::HunterUpdated(HunterEvent::new(id, &profile.name))];
        if profile.renown > before.profile.renown && profile.power.points() > before.profile.power.points() {
            events.push(GrowthEvent::of(id, &profile.name, profile.power));
        }
        let renamed = profile.name != before.profile.name;
        let party = before.party.as_ref().filter(|_| renamed || profile.power != before.profile.power);

        store::hunter::update(db, guild, id, &profile)?;
        if let Some(party) = party {
            events.extend(
                store::party::find(db, guild, officer.rules(), party.id)?
                    .map(|party| Event::PartyUpdated((&party).into())),
            );
        }
        if renamed {
            let holder = TakenBy { kind: TakerKind::Hunter, id: id.0, name: profile.name.clone() };
            store::quest::rename_holder(db, guild, &holder)?;
        }
        if let Change::Set(password) = &changes.password {
            store::sign_in::set_password(db, guild, id, password.as_ref().map(|hash| hash.0.as_str()), None)?;
        }
        enact(db, officer, &Outcome { events, ..Outcome::default() })?;
        Ok(Hunter { profile, ..before })
    };
    hall.bulletin.around(|| manage(db, officer, work))
}

/// Their money goes to the treasury.
pub fn delete(
    db: &mut Db,
    hall: &Hall,
    officer: &May<Roster>,
    id: UserId,
    precondition: Precondition<Hunter>,
) -> Result<()> {
    let guild = officer.guild;
    let work = |db: &mut Db| {
        store::transaction::lock_roster(db, guild)?;
        let name = lock(db, officer, id)?;
        let on_quest = store::quest::any_held_by(db, guild, TakerKind::Hunter, id.0)?;
        let hunter = find(db, officer, id)?;
        precondition(Some(&hunter))?;
        hunter.may_be_deleted(on_quest)?;

        let hero = store::hero::lock(db, guild, id)?;
        let balance = store::ledger::lock_purse(db, guild, id)?;
        let (purse, memo) = (Account::Hunter { id, name: name.clone() }, format!("{name} left the guild"));
        let outcome = Outcome {
            transfers: vec![Movement::new(TransferKind::Forfeit, purse, Account::Treasury, balance, &memo)],
            heroes: Vec::from_iter(hero.map(|(_, version)| HeroChange { hunter: id, was: Some(version), hero: None })),
            ..Outcome::announcing(Event::HunterDeleted(HunterEvent::new(id, &name)))
        };
        enact(db, officer, &outcome)?;
        Ok(store::hunter::delete(db, guild, id)?)
    };
    hall.bulletin.around(|| manage(db, officer, work))
}
