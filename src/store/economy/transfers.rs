//! Loads all that a gift, a spending, a trade or an award needs, in one query. `apply` writes what is decided.

use diesel::prelude::*;

use crate::{
    domain::{
        economy::{
            item::Catalog,
            money::Coppers,
            transfers::{Dealing, Holdings},
        },
        guild::rulebook::Rules,
        types::{
            ids::{GearId, GuildId, ItemId, UserId, Version},
            text::Name,
        },
    },
    store::{
        Db, Result,
        db::{batch::rows_for, column::array_text, statement::columns},
        people::hunter::HunterRow,
        schema::{purses, users},
    },
};

/// Keeps the hunters, their purses and so their belongings as they are.
pub fn lock(db: &mut Db, guild: GuildId, hunters: &[UserId]) -> Result<()> {
    let ids = Vec::from_iter(hunters.iter().map(|id| id.0));
    let people = users::table.filter(users::guild_id.eq(guild.0).and(users::id.eq_any(&ids)));
    people.order(users::id).select(users::id).for_no_key_update().execute(db)?;
    let theirs = purses::table.filter(purses::guild_id.eq(guild.0).and(purses::hunter_id.eq_any(&ids)));
    theirs.order(purses::hunter_id).select(purses::hunter_id).for_no_key_update().execute(db)?;
    Ok(())
}

/// The hunters who exist, in the order asked for, with what they own of these items and pieces.
pub fn open(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    hunters: &[UserId],
    items: &[ItemId],
    gear: &[GearId],
) -> Result<(Dealing, Vec<Holdings>)> {
    type Row = (
        HunterRow,
        Version,
        Coppers,
        (Vec<ItemId>, Vec<i64>),
        (Vec<GearId>, Vec<Name>),
        (Vec<ItemId>, Vec<Name>, Vec<bool>),
    );
    // As text, since the lists of a batch differ in length.
    let found: Vec<Row> = rows_for(
        db,
        include_str!("transfers/owners.sql"),
        &[("hunter_columns", &columns::<HunterRow>()), ("guild", &guild)],
        &[("hunters", &array_text(hunters)), ("items", &array_text(items)), ("gear", &array_text(gear))],
    )?;
    let (mut catalog, mut owners) = (Catalog::default(), Vec::new());
    for (hunter, version, earned, (held, quantities), (pieces, names), (known, item_names, tradable)) in found {
        catalog.0.extend(known.into_iter().zip(item_names.into_iter().zip(tradable)));
        let (items, gear) = (held.into_iter().zip(quantities).collect(), pieces.into_iter().zip(names).collect());
        owners.push(Holdings { hunter: hunter.under(rules), version, earned, items, gear });
    }
    Ok((Dealing::new(rules, catalog), owners))
}
