//! Making, owning and wearing gear.

use crate::{
    domain::{
        error::FieldError,
        event::{Event, GearEvent},
        guild::rulebook::require,
        hero::{
            gear::{CharacterGear, Pattern, Piece, Slot},
            rules::GEAR,
        },
        types::{
            ids::{GearId, UserId},
            value::Change,
        },
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::access::{
            Caller, May, SelfOr,
            need::{Read, Rewards},
            require_hunter,
        },
        people::hunter,
        write::{Precondition, emit, in_transaction},
    },
    store::hero::gear::HunterGear,
};

fn hunter_gear(caller: &Caller, hunter: UserId) -> HunterGear {
    HunterGear { guild: caller.guild, hunter }
}

/// The one place where a stamina decrease is rolled. The hunter must be locked.
pub(in crate::service) fn make(db: &mut Db, caller: &Caller, hunter: UserId, pattern: &Pattern) -> Result<Piece> {
    require(caller.rules().gear, "gear")?;
    let roll = pattern
        .slot
        .has_stamina_decrease()
        .then(|| rand::random_range(GEAR.min_stamina_decrease..=GEAR.max_stamina_decrease));
    Ok(hunter_gear(caller, hunter).insert(db, pattern, roll)?)
}

pub fn grant(db: &mut Db, officer: &May<Rewards>, hunter: UserId, pattern: &Pattern) -> Result<Piece> {
    in_transaction(db, officer, |db| {
        let owner = hunter::lock(db, officer, hunter)?;
        officer.check_impartial_to(db, hunter)?;
        let piece = make(db, officer, hunter, pattern)?;
        emit(db, officer, Event::GearCreated(GearEvent::new(owner, pattern.slot, Some(&piece))))?;
        Ok(piece)
    })
}

pub fn get(db: &mut Db, who: &SelfOr<Read>, id: GearId) -> Result<Piece> {
    find(db, who, id)
}

fn find<N>(db: &mut Db, who: &SelfOr<N>, id: GearId) -> Result<Piece> {
    hunter_gear(who, who.hunter())
        .find(db, id)?
        .ok_or_else(|| Error::not_found("piece of this hunter's gear with id", id))
}

pub fn list(db: &mut Db, who: &SelfOr<Read>, window: Window) -> Result<Page<Piece>> {
    require_hunter(db, who, who.hunter())?;
    Ok(hunter_gear(who, who.hunter()).list(db, false, window)?)
}

/// The pieces that a hunter lets every member see.
pub fn list_shown(db: &mut Db, caller: &Caller, hunter: UserId, window: Window) -> Result<Page<Piece>> {
    require_hunter(db, caller, hunter)?;
    Ok(hunter_gear(caller, hunter).list(db, true, window)?)
}

pub fn show(
    db: &mut Db,
    who: &SelfOr<Rewards>,
    id: GearId,
    shown: Change<bool>,
    if_match: Precondition<Piece>,
) -> Result<Piece> {
    in_transaction(db, who, |db| {
        let owner = hunter::lock(db, who, who.hunter())?;
        let piece = find(db, who, id)?;
        if_match(Some(&piece))?;
        let Change::Set(shown) = shown else { return Ok(piece) };
        hunter_gear(who, who.hunter()).show(db, id, shown)?;
        emit(db, who, Event::GearUpdated(GearEvent::new(owner, piece.slot(), Some(&piece))))?;
        find(db, who, id)
    })
}

pub fn delete(db: &mut Db, who: &SelfOr<Rewards>, id: GearId, if_match: Precondition<Piece>) -> Result<()> {
    in_transaction(db, who, |db| {
        let trades = crate::store::people::offer::giving_gear(db, who.guild, id)?;
        crate::service::people::void_offers::close_void(db, who.guild, who.rules(), trades)?;
        let owner = hunter::lock(db, who, who.hunter())?;
        let piece = find(db, who, id)?;
        if_match(Some(&piece))?;
        hunter_gear(who, who.hunter()).delete(db, id)?;
        emit(db, who, Event::GearDeleted(GearEvent::new(owner, piece.slot(), Some(&piece))))
    })
}

pub fn loadout(db: &mut Db, who: &SelfOr<Read>) -> Result<CharacterGear> {
    require_hunter(db, who, who.hunter())?;
    Ok(CharacterGear::wearing(hunter_gear(who, who.hunter()).worn(db)?))
}

/// Without a piece, empties the slot.
pub fn wear(
    db: &mut Db,
    who: &SelfOr<Rewards>,
    slot: Slot,
    id: Option<GearId>,
    if_match: Precondition<CharacterGear>,
) -> Result<CharacterGear> {
    let hunter_gear = hunter_gear(who, who.hunter());
    in_transaction(db, who, |db| {
        let owner = hunter::lock(db, who, who.hunter())?;
        if_match(Some(&CharacterGear::wearing(hunter_gear.worn(db)?)))?;
        let piece = id.map(|id| find_for_slot(db, hunter_gear, slot, id)).transpose()?;
        hunter_gear.wear(db, slot, id)?;
        emit(db, who, Event::LoadoutUpdated(GearEvent::new(owner, slot, piece.as_ref())))?;
        Ok(CharacterGear::wearing(hunter_gear.worn(db)?))
    })
}

fn find_for_slot(db: &mut Db, hunter_gear: HunterGear, slot: Slot, id: GearId) -> Result<Piece> {
    let misfit = match hunter_gear.find(db, id)? {
        Some(piece) if piece.slot() == slot => return Ok(piece),
        Some(piece) => format!("is a piece for the {} slot, not the {slot} slot", piece.slot()),
        None => "is not a piece that this hunter owns".to_owned(),
    };
    Err(FieldError::new("gear_id", misfit).into())
}
