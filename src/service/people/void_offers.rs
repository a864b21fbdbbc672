//! Offers that could not be accepted as they stand are refused, or closed by the change that makes them so.

use super::hunter;
use crate::{
    domain::{
        change_set::ChangeSet,
        error::Code,
        event::Event,
        people::hunter::Hunter,
        types::{
            ids::{OfferId, UserId},
            text::Name,
        },
    },
    service::{Db, Result, auth::access::Caller},
    store::{self, apply::apply},
};

/// Refuses the party offers that `close_void_party_offers` would close.
pub(in crate::service) fn check_could_be_accepted(
    db: &mut Db,
    caller: &Caller,
    from: &Hunter,
    to: UserId,
    name: Option<&Name>,
) -> Result<()> {
    if let Some(party) = &from.party {
        let to = hunter::find(db, caller, to)?;
        if to.party.is_some_and(|other| other.id == party.id) {
            return Err(Code::HunterInParty
                .because(format!("{} is already in {}.", to.profile.name, party.name))
                .into());
        }
    } else if let Some(name) = name
        && store::people::party::is_name_taken(db, caller.guild, name)?
    {
        return Err(Code::NameTaken.because("Another party already has this name.").into());
    }
    Ok(())
}

/// For after a party has gained a member or a name. The roster must be locked.
pub(in crate::service) fn close_void_party_offers(db: &mut Db, caller: &Caller) -> Result<()> {
    let void = store::people::offer::void_party_offers(db, caller.guild)?;
    close_void(db, caller, void)
}

/// Closes offers that can no longer be accepted. Their events have no actor, since nobody declined them.
pub(in crate::service) fn close_void(db: &mut Db, caller: &Caller, offers: Vec<OfferId>) -> Result<()> {
    let mut events = Vec::new();
    for id in offers {
        let offer = store::people::offer::find(db, caller.guild, caller.rules(), id)?;
        if store::people::offer::close(db, caller.guild, id)? {
            events.extend(offer.map(|offer| Event::OfferClosed((&offer).into())));
        }
    }
    if !events.is_empty() {
        apply(db, caller.guild, Some(caller.rules()), None, &ChangeSet { events, ..ChangeSet::default() }, None)?;
    }
    Ok(())
}
