//! Items and their listings in bulk.

use std::collections::HashMap;

use diesel::{prelude::*, upsert::excluded};

use super::{BATCH, each};
use crate::{
    domain::{
        economy::{item::Item, money::Amount},
        hero::Count,
        types::ids::{GuildId, ItemId, ListingId},
    },
    spreadsheet::items::{ItemLine, ItemWithListings, Mentions, Sale},
    store::{
        Db, Result,
        db::statement::{execute, rows},
        economy::item::{ItemInfoRow, ItemRow},
        schema::{items, shop_items},
    },
};

/// The items that a sheet names.
const KNOWN_ITEMS: &str = "
    SELECT id FROM (
        SELECT (SELECT id FROM items WHERE guild_id = :guild AND name_key = wanted) FROM unnest(:names) wanted
        UNION
        SELECT (SELECT id FROM items WHERE guild_id = :guild AND external_id = wanted) FROM unnest(:external_ids)
            wanted
    ) found (id)
    WHERE id IS NOT NULL ORDER BY id";

/// In order.
pub fn mentioned(db: &mut Db, guild: GuildId, mentions: &Mentions) -> Result<Vec<ItemId>> {
    let sql = KNOWN_ITEMS;
    rows(db, sql, &[("guild", &guild), ("names", &mentions.names), ("external_ids", &mentions.external_ids)])
}

/// Holds the items and their listings, so that no edit or purchase comes between reading and writing them.
pub fn lock(db: &mut Db, guild: GuildId, ids: &[ItemId]) -> Result<()> {
    let ids = each(ids, |id| id.0);
    let listings = shop_items::table.filter(shop_items::guild_id.eq(guild.0).and(shop_items::item_id.eq_any(&ids)));
    listings.order(shop_items::id).select(shop_items::id).for_update().execute(db)?;
    let items = items::table.filter(items::guild_id.eq(guild.0).and(items::id.eq_any(&ids)));
    items.order(items::id).select(items::id).for_no_key_update().execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, ids: &[ItemId]) -> Result<Vec<Item>> {
    let wanted = items::table.filter(items::guild_id.eq(guild.0).and(items::id.eq_any(each(ids, |id| id.0))));
    Ok(wanted.select(ItemRow::as_select()).load(db)?.into_iter().map(Item::from).collect())
}

pub fn stocked(db: &mut Db, guild: GuildId, items: Vec<Item>) -> Result<Vec<ItemWithListings>> {
    use crate::store::schema::shop_items::dsl::*;
    let theirs = shop_items.filter(guild_id.eq(guild.0).and(item_id.eq_any(each(&items, |item| item.id.0))));
    let found: Vec<(Option<ItemId>, ListingId, Amount, Option<Count>)> =
        theirs.order(id).select((item_id, id, price, stock)).load(db)?;
    let mut listings = HashMap::<_, Vec<_>>::new();
    for (item, listing, amount, count) in found {
        listings.entry(item).or_default().push((listing, Sale { price: amount, stock: count }));
    }
    let stocked = |item: Item| ItemWithListings { listings: listings.remove(&Some(item.id)).unwrap_or_default(), item };
    Ok(items.into_iter().map(stocked).collect())
}

/// Sets temporary keys, so that items may swap names and external ids. No real key starts with a space.
const RELEASE_KEYS: &str = "
    UPDATE items SET name_key = ' ' || id, external_id = NULL WHERE guild_id = :guild AND id = ANY (:items)";

/// The known items must have been locked since before they were read.
pub fn save(db: &mut Db, guild: GuildId, lines: &[ItemLine]) -> Result<()> {
    let known = Vec::from_iter(lines.iter().filter_map(|line| Some(line.before?.item.id)));
    execute(db, RELEASE_KEYS, &[("guild", &guild), ("items", &known)])?;
    for lines in lines.chunks(BATCH) {
        let ids = save_items(db, guild, lines)?;
        save_sales(db, guild, lines, &ids)?;
    }
    super::analyze(db, "items, shop_items", lines.len())
}

/// Returns each line's item.
fn save_items(db: &mut Db, guild: GuildId, lines: &[ItemLine]) -> Result<Vec<ItemId>> {
    use crate::store::schema::items::dsl::*;
    let known_id = |line: &ItemLine| line.before.map(|known| id.eq(known.item.id.0));
    Ok(diesel::insert_into(items)
        .values(each(lines, |line| (guild_id.eq(guild.0), known_id(line), ItemInfoRow::from(&line.label))))
        .on_conflict((guild_id, id))
        .do_update()
        .set((
            name.eq(excluded(name)),
            name_key.eq(excluded(name_key)),
            search_key.eq(excluded(search_key)),
            description.eq(excluded(description)),
            tradable.eq(excluded(tradable)),
            external_id.eq(excluded(external_id)),
            metadata.eq(excluded(metadata)),
        ))
        .returning(id)
        .get_results(db)?)
}

fn save_sales(db: &mut Db, guild: GuildId, lines: &[ItemLine], items: &[ItemId]) -> Result<()> {
    use crate::store::schema::shop_items::dsl::*;
    let mut on_sale = Vec::new();
    let mut withdrawn = Vec::new();
    for (line, item) in lines.iter().zip(items) {
        let mut listings = line.before.iter().flat_map(|known| &known.listings).map(|(listing, _)| listing.0);
        match line.sale {
            Some(sale) => on_sale.push((
                guild_id.eq(guild.0),
                listings.next().map(|listing| id.eq(listing)),
                item_id.eq(item.0),
                price.eq(sale.price.get()),
                stock.eq(sale.stock.map(Count::get)),
            )),
            None => withdrawn.extend(listings),
        }
    }
    diesel::delete(shop_items.filter(guild_id.eq(guild.0).and(id.eq_any(withdrawn)))).execute(db)?;
    if !on_sale.is_empty() {
        let changes = (price.eq(excluded(price)), stock.eq(excluded(stock)));
        diesel::insert_into(shop_items)
            .values(on_sale)
            .on_conflict((guild_id, id))
            .do_update()
            .set(changes)
            .execute(db)?;
    }
    Ok(())
}
