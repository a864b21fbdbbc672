//! An offer that could not be accepted is refused when it is made, or closed by the change that makes it void.

use super::hunter::lookup;
use crate::{
    domain::{
        error::Code,
        event::Event,
        guild::rulebook::Rules,
        people::{hunter::Hunter, party::check_rank},
        types::{
            ids::{GuildId, OfferId, UserId},
            text::Name,
        },
    },
    service::{Db, Result, auth::access::Caller, event::emit_without_actor},
    store,
};

/// Refuses a party offer if either hunter cannot be in a party, or if `close_void_party_offers` would close it.
pub(in crate::service) fn check_could_be_accepted(
    db: &mut Db,
    caller: &Caller,
    from: &Hunter,
    to: UserId,
    name: Option<&Name>,
) -> Result<()> {
    let to = lookup::find(db, caller, to)?;
    for hunter in [from, &to] {
        hunter.check_may_be_in_party()?;
        check_rank(&hunter.profile.name, hunter.profile.power.clone())?;
    }
    if let Some(party) = &from.party {
        if to.party.is_some_and(|other| other.id == party.id) {
            let detail = format!("{} is already in {}.", to.profile.name, party.name);
            return Err(Code::HunterInParty.because(detail).into());
        }
    } else if let Some(name) = name
        && store::people::party::is_name_taken(db, caller.guild, name)?
    {
        return Err(Code::NameTaken.because("Another party already has this name.").into());
    }
    Ok(())
}

/// Call it after a party gains a member or a name. The roster must be locked.
pub(in crate::service) fn close_void_party_offers(db: &mut Db, caller: &Caller) -> Result<()> {
    let void = store::people::offer::void_party_offers(db, caller.guild)?;
    close_void(db, caller.guild, caller.rules(), void)
}

/// Closes offers that can no longer be accepted. Their events have no actor, since nobody declined them.
pub(in crate::service) fn close_void(db: &mut Db, guild: GuildId, rules: &Rules, offers: Vec<OfferId>) -> Result<()> {
    let mut events = Vec::new();
    for id in offers {
        let offer = store::people::offer::find(db, guild, rules, id)?;
        if store::people::offer::close(db, guild, id)? {
            events.extend(offer.map(|offer| Event::OfferClosed((&offer).into())));
        }
    }
    emit_without_actor(db, guild, rules, events)
}
