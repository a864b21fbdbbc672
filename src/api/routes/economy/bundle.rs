//! Request types for money, items and gear to transfer, and for their receiver.

use std::collections::BTreeSet;

use serde_json::Value;
use utoipa::openapi::ArrayBuilder;

use crate::{
    api::input::{Components, Input, Reader, SchemaRef, input},
    domain::{
        economy::{
            bundle::Bundle,
            item::{ItemQuantity, MAX_QUANTITY, MAX_STACKS, check_loot},
            money::Amount,
        },
        error::FieldError,
        people::hunter::HunterKey,
        types::{
            ids::{GearId, ItemId, UserId},
            text::ExternalId,
            value::Bounded,
        },
    },
};

input! {
    /// A quantity of an item.
    pub struct NewStack {
        item_id: ItemId,
        quantity: Bounded<1, MAX_QUANTITY>,
    }
}

impl From<NewStack> for ItemQuantity {
    fn from(new: NewStack) -> Self {
        Self { item: new.item_id, quantity: new.quantity.get() }
    }
}

impl Input for ItemQuantity {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        NewStack::read(value, reader).map(Self::from)
    }

    fn schema(components: &mut Components) -> SchemaRef {
        <NewStack as Input>::schema(components)
    }
}

/// Each item once, read as a list of `S`. Left out or null, none.
#[derive(Clone)]
pub struct Loot<S>(pub Vec<ItemQuantity>, std::marker::PhantomData<S>);

impl<S: Input + Into<ItemQuantity>> Input for Loot<S> {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let loot = Vec::from_iter(Option::<Vec<S>>::read(value, reader)?.into_iter().flatten().map(Into::into));
        reader.accept(check_loot(&loot)).map(|()| Self(loot, std::marker::PhantomData))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        ArrayBuilder::new().items(S::schema(components)).max_items(Some(MAX_STACKS)).into()
    }

    fn absent() -> Option<Self> {
        Some(Self(Vec::new(), std::marker::PhantomData))
    }
}

#[derive(Clone)]
pub struct GearIds(Vec<GearId>);

impl Input for GearIds {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let ids = Vec::<GearId>::read(value, reader)?;
        let fits = ids.len() <= MAX_STACKS && BTreeSet::from_iter(&ids).len() == ids.len();
        fits.then_some(Self(ids)).or_else(|| reader.refuse(format!("must be at most {MAX_STACKS} different pieces")))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        ArrayBuilder::new().items(GearId::schema(components)).max_items(Some(MAX_STACKS)).unique_items(true).into()
    }
}

/// An empty bundle is reported as an error on `field`.
pub fn bundle(
    field: &str,
    amount: Option<Amount>,
    loot: &Loot<NewStack>,
    gear: Option<&GearIds>,
) -> Result<Bundle, FieldError> {
    let amount = amount.map(Into::into).unwrap_or_default();
    let gear = gear.map(|ids| ids.0.clone()).unwrap_or_default();
    let bundle = Bundle { amount, loot: loot.0.clone(), gear };
    if bundle.is_empty() {
        Err(FieldError::new(field, "must be above 0 when nothing else is to move"))
    } else {
        Ok(bundle)
    }
}

input! {
    /// Money, items and gear, of which at least one.
    pub struct NewBundle {
        amount_coppers: Option<Amount>,
        loot: Loot<NewStack>,
        gear_ids: Option<GearIds>,
    }
}

pub fn receiver(to_hunter_id: Option<UserId>, to_external_id: Option<&ExternalId>) -> Result<HunterKey, FieldError> {
    match (to_hunter_id, to_external_id) {
        (Some(id), None) => Ok(HunterKey::Id(id)),
        (None, Some(id)) => Ok(HunterKey::External(id.clone())),
        (None, None) => Err(FieldError::new("to_hunter_id", "is required, unless to_external_id is given")),
        (Some(_), Some(_)) => Err(FieldError::new("to_external_id", "must be left out when to_hunter_id is given")),
    }
}
