//! What one hunter asks of another. It reserves nothing: everything is checked on accepting.

use chrono::{DateTime, Utc};

use super::hunter::Hunter;
use crate::domain::{
    economy::bundle::BundleView,
    error::{Code, Refusal},
    guild::rulebook::{Rulebook, require},
    types::{
        ids::OfferId,
        text::{LongText, Name},
        value::word_enum,
    },
};

pub const LIFETIME_SECONDS: i64 = 7 * 24 * 60 * 60;
const MAX_OPEN_OFFERS: i64 = 20;

word_enum! {
    /// What an offer proposes.
    OfferKind { Party = "party", Trade = "trade" }
}

#[derive(Debug, Clone)]
pub struct OfferContent {
    /// `None` for a party offer.
    pub trade: Option<Trade>,
    /// The name of the party to form, if the sender is in none.
    pub party_name: Option<Name>,
    pub memo: Option<LongText>,
}

/// The two sides of a trade, from the sender's point of view.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Trade {
    pub give: BundleView,
    pub want: BundleView,
}

impl OfferContent {
    pub fn kind(&self) -> OfferKind {
        if self.trade.is_some() { OfferKind::Trade } else { OfferKind::Party }
    }
}

#[derive(Debug, Clone)]
pub struct Offer {
    pub id: OfferId,
    pub from: Hunter,
    pub to: Hunter,
    pub content: OfferContent,
    pub created_at: DateTime<Utc>,
    pub expires_at: DateTime<Utc>,
}

impl Offer {
    /// The name of the party that accepting would join or form.
    pub fn party_name(&self) -> Option<&Name> {
        let joined = self.from.party.as_ref().map(|party| &party.name);
        joined.or(self.content.party_name.as_ref()).filter(|_| self.content.trade.is_none())
    }
}

pub fn check_players_form_parties(book: &Rulebook) -> Result<(), Refusal> {
    require(book.party.formed_by_players, "parties that players form or leave")
}

pub fn check_room_for_another(sent: i64) -> Result<(), Refusal> {
    let detail = || format!("A hunter can have {MAX_OPEN_OFFERS} open offers at most. Withdraw one first.");
    (sent < MAX_OPEN_OFFERS).then_some(()).ok_or_else(|| Code::TooManyOffers.because(detail()))
}
