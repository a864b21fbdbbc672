//! Managing hunters.

use super::{
    Db, Error, Page, Result, Window,
    access::{Caller, Confidant, Master},
    event::announce,
    hall::Hall,
    ledger,
    password::PasswordHash,
    write::{Precondition, write},
};
pub use crate::store::hunter::HunterFilter;
use crate::{
    rules::{
        event::{Event, HunterEvent},
        hunter::{Hunter, Profile, ProfileChanges},
        ids::UserId,
        ledger::TransferKind,
        money::Coppers,
        progress::{TakenBy, TakerKind},
        text::Name,
        value::Change,
    },
    store,
};

pub fn create(db: &mut Db, master: &Master, profile: &Profile, password: Option<&PasswordHash>) -> Result<Hunter> {
    write(db, |db| {
        let id = store::hunter::insert(db, master.guild, profile, password.map(|hash| hash.0.as_str()))?;
        announce(db, master, &[Event::HunterCreated(HunterEvent::new(id, &profile.name))])?;
        Ok(Hunter { id, profile: profile.clone(), money: Coppers(0), party: None })
    })
}

pub fn get(db: &mut Db, who: &Confidant) -> Result<Hunter> {
    find(db, who, who.hunter())
}

fn find(db: &mut Db, caller: &Caller, id: UserId) -> Result<Hunter> {
    store::hunter::find(db, caller.guild, id)?.ok_or_else(|| Error::not_found("hunter", id))
}

/// Gives the hunter's name.
pub(super) fn lock(db: &mut Db, caller: &Caller, id: UserId) -> Result<Name> {
    store::hunter::lock(db, caller.guild, id)?.ok_or_else(|| Error::not_found("hunter", id))
}

pub fn list(db: &mut Db, master: &Master, filter: &HunterFilter, window: Window) -> Result<Page<Hunter>> {
    Ok(store::hunter::list(db, master.guild, filter, window)?)
}

pub struct HunterChanges {
    pub profile: ProfileChanges,
    /// Setting or clearing it ends the hunter's sign-ins.
    pub password: Change<Option<PasswordHash>>,
}

pub fn update(
    db: &mut Db,
    hall: &Hall,
    master: &Master,
    id: UserId,
    changes: &HunterChanges,
    precondition: Precondition<Hunter>,
) -> Result<Hunter> {
    let guild = master.guild;
    let work = |db: &mut Db| {
        store::transaction::lock_roster(db, guild)?;
        let before = find(db, master, id)?;
        precondition(&before)?;
        let profile = before.profile.changed(&changes.profile);
        before.may_have(profile.power, master.rules())?;

        let mut events = vec![Event::HunterUpdated(HunterEvent::new(id, &profile.name))];
        let renamed = profile.name != before.profile.name;
        let party = before.party.as_ref().filter(|_| renamed || profile.power != before.profile.power);
        if let Some(party) = party {
            store::party::touch(db, guild, party.id)?;
        }
        store::hunter::update(db, guild, id, &profile)?;
        if let Some(party) = party {
            events.extend(store::party::find(db, guild, party.id)?.map(|party| Event::PartyUpdated((&party).into())));
        }
        if renamed {
            let holder = TakenBy { kind: TakerKind::Hunter, id: id.0, name: profile.name.clone() };
            store::quest::rename_holder(db, guild, &holder)?;
        }
        if let Change::Set(password) = &changes.password {
            store::sign_in::set_password(db, guild, id, password.as_ref().map(|hash| hash.0.as_str()), None)?;
        }
        announce(db, master, &events)?;
        Ok(Hunter { profile, ..before })
    };
    hall.revocations.around(|| write(db, work))
}

/// Their money goes to the treasury.
pub fn delete(db: &mut Db, hall: &Hall, master: &Master, id: UserId, precondition: Precondition<Hunter>) -> Result<()> {
    let guild = master.guild;
    let work = |db: &mut Db| {
        store::transaction::lock_roster(db, guild)?;
        let name = lock(db, master, id)?;
        let on_quest = store::quest::any_held_by(db, guild, TakerKind::Hunter, id.0)?;
        let hunter = find(db, master, id)?;
        precondition(&hunter)?;
        hunter.may_be_deleted(on_quest)?;

        store::hero::delete(db, guild, id)?;
        let balance = store::ledger::lock_purse(db, guild, id)?;
        let payment =
            ledger::Payment { kind: TransferKind::Forfeit, amount: balance, memo: format!("{name} left the guild") };
        ledger::pay_treasury(db, master, id, &name, payment)?;
        store::hunter::delete(db, guild, id)?;
        announce(db, master, &[Event::HunterDeleted(HunterEvent::new(id, &name))])
    };
    hall.revocations.around(|| write(db, work))
}
