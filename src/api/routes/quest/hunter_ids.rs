//! The hunters that a request names as a quest's participants.

use serde_json::Value;
use utoipa::openapi::ArrayBuilder;

use crate::{
    api::input::{Components, Input, Reader, SchemaRef},
    domain::types::{ids::UserId, value::first_repeat},
};

/// From 1 to 20, each once.
#[derive(Clone)]
pub struct HunterIds(pub Vec<UserId>);

impl HunterIds {
    const MOST: usize = 20;
}

impl Input for HunterIds {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let ids = Vec::<UserId>::read(value, reader)?;
        let fits = (1..=Self::MOST).contains(&ids.len()) && first_repeat(&ids).is_none();
        fits.then_some(Self(ids))
            .or_else(|| reader.refuse(format!("must be from 1 to {} different hunters", Self::MOST)))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        let ids = ArrayBuilder::new().items(UserId::schema(components)).unique_items(true);
        ids.min_items(Some(1)).max_items(Some(Self::MOST)).into()
    }
}
