//! Offers between hunters, and leaving a party.

use super::{
    Db, Error, Page, Result, Window,
    access::{Caller, Player, forbidden},
    hunter, party,
    write::{Precondition, announce, manage},
};
use crate::{
    rules::{
        event::Event,
        hunter::Named,
        ids::{OfferId, PartyId},
        offer::{Offer, Proposal, check_players_form_parties, check_room_for_another},
        party::{Banner, Party, Roster, check_recruits},
        refusal::FieldError,
        text::Metadata,
        value::count,
    },
    store,
};

pub fn create(db: &mut Db, sender: &Player, to: &Named, proposal: &Proposal) -> Result<Offer> {
    check_players_form_parties(sender.rules())?;
    let field = if matches!(to, Named::Id(_)) { "to_hunter_id" } else { "to_external_id" };
    manage(db, sender, |db| {
        hunter::lock(db, sender, sender.hunter())?;
        let from = hunter::find(db, sender, sender.hunter())?;
        let (to, _) = store::station::find(db, sender.guild, to)?
            .ok_or_else(|| FieldError::new(field, "names no hunter of this guild"))?;
        if to == from.id {
            return Err(FieldError::new(field, "must be another hunter").into());
        }
        if from.party.is_none() && proposal.party_name.is_none() {
            return Err(FieldError::new("party_name", "is required from a hunter who is in no party").into());
        }
        from.check_active()?;
        check_room_for_another(store::offer::count_sent(db, sender.guild, from.id)?)?;
        let id = store::offer::insert(db, sender.guild, from.id, to, proposal)?;
        let offer = get(db, sender, id)?;
        announce(db, sender, Event::OfferCreated((&offer).into()))?;
        Ok(offer)
    })
}

fn gone(id: OfferId) -> Error {
    Error::not_found("open offer", id)
}

/// It exists only for its two hunters.
pub fn get(db: &mut Db, caller: &Caller, id: OfferId) -> Result<Offer> {
    let is_theirs = |offer: &Offer| [offer.from.id, offer.to.id].map(Some).contains(&caller.own_hunter());
    store::offer::find(db, caller.guild, caller.rules(), id)?.filter(is_theirs).ok_or_else(|| gone(id))
}

pub fn list(db: &mut Db, player: &Player, window: Window) -> Result<Page<Offer>> {
    Ok(store::offer::list(db, player.guild, player.rules(), player.hunter(), window)?)
}

/// Closes it, unless the transaction fails after all.
fn take_up(db: &mut Db, caller: &Caller, id: OfferId, seen: Precondition<Offer>) -> Result<Offer> {
    let offer = get(db, caller, id)?;
    seen(Some(&offer))?;
    if store::offer::close(db, caller.guild, id)? { Ok(offer) } else { Err(gone(id)) }
}

/// Declines or withdraws it.
pub fn close(db: &mut Db, caller: &Caller, id: OfferId, seen: Precondition<Offer>) -> Result<()> {
    manage(db, caller, |db| {
        let offer = take_up(db, caller, id, seen)?;
        announce(db, caller, Event::OfferClosed((&offer).into()))
    })
}

pub fn accept(db: &mut Db, caller: &Caller, id: OfferId, seen: Precondition<Offer>) -> Result<Party> {
    manage(db, caller, |db| {
        store::transaction::lock_roster(db, caller.guild)?;
        let offer = take_up(db, caller, id, seen)?;
        if caller.own_hunter() != Some(offer.to.id) {
            return Err(forbidden("Only the hunter to whom an offer was made may accept it."));
        }
        check_players_form_parties(caller.rules())?;
        announce(db, caller, Event::OfferAccepted((&offer).into()))?;
        let Some(joined) = &offer.from.party else {
            let name = offer.proposal.party_name.clone().ok_or_else(|| gone(id))?;
            let pair = Roster::new(vec![offer.from.id, offer.to.id], caller.rules()).map_err(Error::internal)?;
            return party::form(db, caller, &Banner { name, external_id: None, metadata: Metadata::default() }, &pair);
        };
        let mut party = party::lock(db, caller, joined.id)?;
        check_recruits(std::slice::from_ref(&offer.to), None)?;
        party.check_room()?;
        let roster =
            Roster::new([party.member_ids(), vec![offer.to.id]].concat(), caller.rules()).map_err(Error::internal)?;
        party::regroup(db, caller, &mut party, &roster)?;
        announce(db, caller, Event::PartyUpdated((&party).into()))?;
        Ok(party)
    })
}

/// A party that is left too small is disbanded.
pub fn leave_party(db: &mut Db, member: &Player, id: PartyId, seen: Precondition<Party>) -> Result<()> {
    manage(db, member, |db| {
        let mut party = party::lock(db, member, id)?;
        let mut staying = party.member_ids();
        staying.retain(|hunter| *hunter != member.hunter());
        if staying.len() == party.members.len() {
            return Err(forbidden("Only a member can leave a party."));
        }
        seen(Some(&party))?;
        check_players_form_parties(member.rules())?;
        if count(&staying) < member.rules().party.min_members {
            return party::disband(db, member, &party);
        }
        party::regroup(db, member, &mut party, &Roster::new(staying, member.rules()).map_err(Error::internal)?)?;
        announce(db, member, Event::PartyUpdated((&party).into()))
    })
}
