//! Loads all that a gift, a spending, a trade or an award needs, in one query. `apply` writes what is decided.

use diesel::prelude::*;

use crate::{
    domain::{
        economy::{
            item::Catalog,
            money::Coppers,
            transfers::{Holdings, TransferBuilder},
        },
        guild::rulebook::Rules,
        types::{
            ids::{GearId, GuildId, ItemId, UserId, Version},
            text::Name,
        },
    },
    store::{
        Db, Result,
        db::{
            batch::{key_column, rows_for_each},
            column::array_text,
            statement::columns,
        },
        people::hunter::HunterRow,
        schema::{purses, users},
        scope::Scope,
    },
};

/// Locks the hunters and their purses. A purse's lock also guards its hunter's items and gear.
pub fn lock(db: &mut Db, guild: GuildId, hunters: &[UserId]) -> Result<()> {
    let ids = Vec::from_iter(hunters.iter().map(|id| id.0));
    let people = users::table.filter(users::guild_id.eq(guild.0).and(users::id.eq_any(&ids)));
    people.order(users::id).select(users::id).for_no_key_update().execute(db)?;
    let theirs = purses::table.filter(purses::guild_id.eq(guild.0).and(purses::hunter_id.eq_any(&ids)));
    theirs.order(purses::hunter_id).select(purses::hunter_id).for_no_key_update().execute(db)?;
    Ok(())
}

/// Whose holdings to load, and of which items and gear.
pub struct HoldingsKey<'a> {
    pub scope: Scope<'a>,
    pub hunters: Vec<UserId>,
    pub items: Vec<ItemId>,
    pub gear: Vec<GearId>,
}

type HoldingsRow = (
    HunterRow,
    Version,
    Coppers,
    (Vec<ItemId>, Vec<i64>),
    (Vec<GearId>, Vec<Name>),
    (Vec<ItemId>, Vec<Name>, Vec<bool>),
);

/// The hunters who exist, in the order asked for, with what they own of these items and pieces.
pub fn open(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    hunters: &[UserId],
    items: &[ItemId],
    gear: &[GearId],
) -> Result<(TransferBuilder, Vec<Holdings>)> {
    let key = HoldingsKey {
        scope: Scope { guild, rules },
        hunters: hunters.to_vec(),
        items: items.to_vec(),
        gear: gear.to_vec(),
    };
    Ok(open_many(db, &[&key])?.pop().ok_or(diesel::result::Error::NotFound)?)
}

/// As `open`, with one entry for each key, in order.
pub fn open_many(db: &mut Db, keys: &[&HoldingsKey]) -> Result<Vec<(TransferBuilder, Vec<Holdings>)>> {
    // The lists travel as text, since PostgreSQL has no array of arrays that differ in length.
    let found: Vec<Vec<HoldingsRow>> = rows_for_each(
        db,
        include_str!("transfers/owners.sql"),
        &[("hunter_columns", &columns::<HunterRow>())],
        &[
            ("guild", &key_column(keys, |key| key.scope.guild)),
            ("hunters", &key_column(keys, |key| array_text(&key.hunters))),
            ("items", &key_column(keys, |key| array_text(&key.items))),
            ("gear", &key_column(keys, |key| array_text(&key.gear))),
        ],
        keys.len(),
    )?;
    Ok(keys.iter().zip(found).map(|(key, rows)| into_holdings(rows, key.scope.rules)).collect())
}

fn into_holdings(rows: Vec<HoldingsRow>, rules: &Rules) -> (TransferBuilder, Vec<Holdings>) {
    let mut catalog = Catalog::default();
    let mut holdings = Vec::new();
    for (hunter, version, earned, (held, quantities), (pieces, names), (known, item_names, tradable)) in rows {
        catalog.0.extend(known.into_iter().zip(item_names.into_iter().zip(tradable)));
        let items = held.into_iter().zip(quantities).collect();
        let gear = pieces.into_iter().zip(names).collect();
        holdings.push(Holdings { hunter: hunter.with_rules(rules), version, earned, items, gear });
    }
    (TransferBuilder::new(rules, catalog), holdings)
}
