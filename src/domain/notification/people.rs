//! Notices about growth, parties and offers.

use super::{
    Cause, Lasts, Notice,
    Part::{Doer, Power},
    economy::bundle,
    text::{hunter, listed, quoted, text},
};
use crate::domain::{
    event::{GrowthEvent, OfferEvent, PartyEvent},
    types::ids::OfferId,
};

pub fn grew(growth: &GrowthEvent) -> Notice {
    Notice::to([growth.hunter.hunter_id], text!["You have reached ", Power(growth.power), "!"]).including_doer()
}

pub fn party_created(party: &PartyEvent, cause: Cause) -> Notice {
    let verb = if party.member_ids.iter().any(|id| cause.is_in_name_of(*id)) { " joined you" } else { " put you" };
    Notice::to(party.member_ids.clone(), text![Doer, verb, " in the new party ", quoted(&party.party_name), "."])
}

pub fn party_updated(party: &PartyEvent) -> Vec<Notice> {
    let Some(before) = &party.before else { return Vec::new() };
    let name = || quoted(&party.party_name);
    let (stayed, joined): (Vec<i64>, Vec<i64>) = party.member_ids.iter().partition(|id| before.member_ids.contains(id));
    let left = Vec::from_iter(before.member_ids.iter().copied().filter(|id| !stayed.contains(id)));

    let mut notices = Vec::new();
    if before.party_name != party.party_name {
        let text = text![Doer, " renamed your party from ", quoted(&before.party_name), " to ", name(), "."];
        notices.push(Notice::to(stayed.clone(), text));
    }
    for (hunters, verb) in [(&left, " left your party "), (&joined, " joined your party ")] {
        if !hunters.is_empty() {
            notices.push(Notice::to(
                stayed.clone(),
                text![listed(hunters.iter().copied().map(hunter)), verb, name(), "."],
            ));
        }
    }
    notices.push(Notice::to(left, text![Doer, " took you out of the party ", quoted(&before.party_name), "."]));
    notices.push(Notice::to(joined, text![Doer, " put you in the party ", name(), "."]));
    notices
}

pub fn party_deleted(party: &PartyEvent) -> Notice {
    Notice::to(party.member_ids.clone(), text![Doer, " disbanded your party ", quoted(&party.party_name), "."])
}

pub fn offered(offer: &OfferEvent) -> Notice {
    let content = match (&offer.give, &offer.want) {
        (Some(give), Some(want)) => text![" offers you ", bundle(give), " for ", bundle(want)],
        _ => text![" asks you into ", quoted(offer.party_name.as_deref().unwrap_or_default())],
    };
    Notice::to([offer.to_id], text![hunter(offer.from_id), content, "."])
        .lasts(Lasts::WhileOffered(OfferId(offer.offer_id)))
}

/// An accepted party offer is told by the party's own event.
pub fn offer_accepted(offer: &OfferEvent) -> Vec<Notice> {
    let (Some(give), Some(want)) = (&offer.give, &offer.want) else { return Vec::new() };
    let swapped = |got, gave| text![" You received ", bundle(got), " for ", bundle(gave), "."];
    let for_receiver = text![Doer, " accepted a trade with ", hunter(offer.from_id), " for you.", swapped(give, want)];
    vec![
        Notice::to([offer.from_id], text![hunter(offer.to_id), " accepted your trade.", swapped(want, give)]),
        Notice::to([offer.to_id], for_receiver),
    ]
}

/// The receiver's notification of the offer ends by itself.
pub fn offer_closed(offer: &OfferEvent, cause: Cause) -> Notice {
    let receiver = hunter(offer.to_id);
    let text = if cause.is_clock {
        text!["Your offer to ", receiver, " was closed, since it could no longer be accepted."]
    } else if cause.is_in_name_of(offer.to_id) {
        text![receiver, " declined your offer."]
    } else {
        text![Doer, " withdrew your offer to ", receiver, "."]
    };
    Notice::to([offer.from_id], text)
}
