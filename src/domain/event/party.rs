//! The data of party and offer events.

use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::{
    economy::bundle::BundleView,
    people::{
        offer::{Offer, OfferKind},
        party::Party,
    },
    types::{
        ids::UserId,
        text::{ExternalId, Name},
    },
};

/// The data of `party.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PartyEvent {
    pub party_id: i64,
    pub party_name: String,
    #[schema(value_type = Option<String>)]
    pub party_external_id: Option<ExternalId>,
    pub member_ids: Vec<i64>,
    /// In the order of `member_ids`.
    pub member_names: Vec<String>,
    /// In the same order. Each is null without the permission `read`.
    #[schema(value_type = Vec<Option<String>>)]
    pub member_external_ids: Vec<Option<ExternalId>>,
    /// Only for notices, which say what changed.
    #[serde(skip)]
    pub before: Option<Box<PartyEvent>>,
}

impl PartyEvent {
    /// For a party whose name or members may have changed.
    pub fn changed(before: &Party, after: &Party) -> Self {
        Self { before: Some(Box::new(before.into())), ..after.into() }
    }

    pub(super) fn hunter_ids(&self) -> Vec<UserId> {
        self.member_ids.iter().copied().map(UserId).collect()
    }
}

impl From<&Party> for PartyEvent {
    fn from(party: &Party) -> Self {
        Self {
            party_id: party.id.0,
            party_name: party.info.name.to_string(),
            party_external_id: party.info.external_id.clone(),
            member_ids: party.members.iter().map(|member| member.id.0).collect(),
            member_names: party.members.iter().map(|member| member.name.to_string()).collect(),
            member_external_ids: party.members.iter().map(|member| member.external_id.clone()).collect(),
            before: None,
        }
    }
}

/// The data of `offer.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct OfferEvent {
    pub offer_id: i64,
    pub kind: OfferKind,
    pub from_id: i64,
    pub from_name: String,
    /// Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub from_external_id: Option<ExternalId>,
    pub to_id: i64,
    pub to_name: String,
    /// Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub to_external_id: Option<ExternalId>,
    pub party_name: Option<String>,
    /// Null for a party offer.
    pub give: Option<Box<BundleView>>,
    /// Null for a party offer.
    pub want: Option<Box<BundleView>>,
}

impl From<&Offer> for OfferEvent {
    fn from(offer: &Offer) -> Self {
        Self {
            offer_id: offer.id.0,
            kind: offer.content.kind(),
            from_id: offer.from.id.0,
            from_name: offer.from.profile.name.to_string(),
            from_external_id: offer.from.profile.external_id.clone(),
            to_id: offer.to.id.0,
            to_name: offer.to.profile.name.to_string(),
            to_external_id: offer.to.profile.external_id.clone(),
            party_name: offer.party_name().map(Name::to_string),
            give: offer.content.trade.as_ref().map(|trade| trade.give.clone().into()),
            want: offer.content.trade.as_ref().map(|trade| trade.want.clone().into()),
        }
    }
}
