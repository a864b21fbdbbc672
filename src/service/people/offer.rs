//! Offers between hunters: to join a party, or to trade.

use super::{hunter, party, void_offers};
use crate::{
    domain::{
        auth::quota::QuotaUse,
        change_set::ChangeSet,
        economy::bundle::Bundle,
        error::FieldError,
        event::{Event, PartyEvent},
        people::{
            hunter::{Hunter, HunterKey},
            offer::{Offer, OfferContent, check_players_form_parties, check_room_for_another},
            party::{MemberIds, Party, PartyInfo, check_recruits},
        },
        types::{
            ids::OfferId,
            text::{LongText, Metadata, Name},
        },
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::access::{Caller, Player, forbidden},
        economy::transfers,
        write::{Precondition, commit_changes, emit, in_transaction},
    },
    store,
};

pub enum OfferRequest {
    IntoParty { party_name: Option<Name> },
    ToTrade { give: Bundle, want: Bundle },
}

pub fn create(
    db: &mut Db,
    sender: &Player,
    to: &HunterKey,
    request: &OfferRequest,
    memo: Option<&LongText>,
) -> Result<Offer> {
    if matches!(request, OfferRequest::IntoParty { .. }) {
        check_players_form_parties(sender.rules())?;
    }
    in_transaction(db, sender, |db| {
        if matches!(request, OfferRequest::IntoParty { .. }) {
            store::db::transaction::lock_roster(db, sender.guild)?;
        }
        hunter::lock(db, sender, sender.hunter())?;
        let to = transfers::find_receiver(db, sender, to)?;
        hunter::find(db, sender, to)?.check_not_suspended()?;
        let mut content = OfferContent { trade: None, party_name: None, memo: memo.cloned() };
        match request {
            OfferRequest::IntoParty { party_name } => {
                let from = hunter::find(db, sender, sender.hunter())?;
                if from.party.is_none() && party_name.is_none() {
                    return Err(FieldError::new("party_name", "is required from a hunter who is in no party").into());
                }
                void_offers::check_could_be_accepted(db, sender, &from, to, party_name.as_ref())?;
                content.party_name.clone_from(party_name);
            }
            OfferRequest::ToTrade { give, want } => {
                let (builder, mut owners) = transfers::open(db, sender, &[sender.hunter()], &[give, want])?;
                let catalog = &builder.catalog;
                crate::service::error::refuse_any(
                    catalog.unknown("give.loot", &give.loot).chain(catalog.unknown("want.loot", &want.loot)),
                )?;
                content.trade = Some(builder.check_offer(&transfers::own(sender, owners.pop())?, give, want)?);
            }
        }
        check_room_for_another(store::people::offer::count_sent(db, sender.guild, sender.hunter())?)?;
        let id = store::people::offer::insert(db, sender.guild, sender.hunter(), to, &content)?;
        let offer = get(db, sender, id)?;
        let quota = Some(QuotaUse::action_of(sender.hunter()));
        commit_changes(
            db,
            sender,
            &ChangeSet { quota, ..ChangeSet::with_event(Event::OfferCreated((&offer).into())) },
        )?;
        Ok(offer)
    })
}

fn gone(id: OfferId) -> Error {
    Error::not_found("open offer", id)
}

/// Only its sender and receiver can find an offer.
pub fn get(db: &mut Db, caller: &Caller, id: OfferId) -> Result<Offer> {
    let is_theirs = |offer: &Offer| [offer.from.id, offer.to.id].map(Some).contains(&caller.own_hunter());
    store::people::offer::find(db, caller.guild, caller.rules(), id)?.filter(is_theirs).ok_or_else(|| gone(id))
}

pub fn list(db: &mut Db, player: &Player, window: Window) -> Result<Page<Offer>> {
    Ok(store::people::offer::list(db, player.guild, player.rules(), player.hunter(), window)?)
}

/// Closes the offer and returns it. If the transaction then fails, it stays open.
fn find_and_close(db: &mut Db, caller: &Caller, id: OfferId, if_match: Precondition<Offer>) -> Result<Offer> {
    let offer = get(db, caller, id)?;
    if_match(Some(&offer))?;
    if store::people::offer::close(db, caller.guild, id)? { Ok(offer) } else { Err(gone(id)) }
}

/// Declines or withdraws it.
pub fn close(db: &mut Db, caller: &Caller, id: OfferId, if_match: Precondition<Offer>) -> Result<()> {
    in_transaction(db, caller, |db| {
        let offer = find_and_close(db, caller, id, if_match)?;
        emit(db, caller, Event::OfferClosed((&offer).into()))
    })
}

pub enum Accepted {
    Joined(Party),
    /// The receiver afterwards.
    Traded(Hunter),
}

pub fn accept(db: &mut Db, caller: &Caller, id: OfferId, if_match: Precondition<Offer>) -> Result<Accepted> {
    in_transaction(db, caller, |db| {
        if get(db, caller, id)?.content.trade.is_none() {
            store::db::transaction::lock_roster(db, caller.guild)?;
        }
        let offer = find_and_close(db, caller, id, if_match)?;
        if caller.own_hunter() != Some(offer.to.id) {
            return Err(forbidden("Only the hunter to whom an offer was made may accept it."));
        }
        match offer.content.trade.as_ref().map(|trade| [&trade.give, &trade.want].map(Bundle::from)) {
            Some(sides) => swap(db, caller, offer, &sides).map(Accepted::Traded),
            None => join(db, caller, &offer).map(Accepted::Joined),
        }
    })
}

fn swap(db: &mut Db, caller: &Caller, mut offer: Offer, sides: &[Bundle; 2]) -> Result<Hunter> {
    let pair = [offer.from.id, offer.to.id];
    store::economy::transfers::lock(db, caller.guild, &pair)?;
    let (mut builder, owners) = transfers::open(db, caller, &pair, &sides.each_ref())?;
    let [mut sender, mut receiver] = owners.try_into().map_err(|_| gone(offer.id))?;
    let memo = offer.content.memo.as_ref().map(LongText::as_str);
    offer.content.trade = Some(builder.swap([&mut sender, &mut receiver], sides, memo)?);
    builder.change_set.events.push(Event::OfferAccepted((&offer).into()));
    commit_changes(db, caller, &builder.change_set)?;
    Ok(receiver.hunter)
}

fn join(db: &mut Db, caller: &Caller, offer: &Offer) -> Result<Party> {
    check_players_form_parties(caller.rules())?;
    emit(db, caller, Event::OfferAccepted(offer.into()))?;
    let Some(joined) = &offer.from.party else {
        let name = offer.content.party_name.clone().ok_or_else(|| gone(offer.id))?;
        let pair = MemberIds::new(vec![offer.from.id, offer.to.id], caller.rules()).map_err(Error::internal)?;
        return party::form(db, caller, &PartyInfo { name, external_id: None, metadata: Metadata::default() }, &pair);
    };
    let mut party = party::lock(db, caller, joined.id)?;
    check_recruits(std::slice::from_ref(&offer.to), None)?;
    party.check_room()?;
    let member_ids =
        MemberIds::new([party.member_ids(), vec![offer.to.id]].concat(), caller.rules()).map_err(Error::internal)?;
    let before = party.clone();
    party::replace_members(db, caller, &mut party, &member_ids)?;
    emit(db, caller, Event::PartyUpdated(PartyEvent::changed(&before, &party)))?;
    void_offers::close_void_party_offers(db, caller)?;
    Ok(party)
}
