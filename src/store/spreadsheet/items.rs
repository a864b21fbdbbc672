//! Items and their listings in bulk.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use diesel::{dsl::case_when, prelude::*, upsert::excluded};

use super::{BATCH, each, former_keys};
use crate::{
    domain::{
        economy::{item::Item, shop::Ware},
        types::ids::{GuildId, ItemId},
    },
    spreadsheet::items::{ItemLine, ItemWithListings, Mentions},
    store::{
        Db, Result,
        db::statement::{execute, rows},
        economy::{
            item::{self, ItemInfoRow, ItemRow},
            shop::row::{ListingRow, StoredListing},
        },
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
    rows(db, KNOWN_ITEMS, &[("guild", &guild), ("names", &mentions.names), ("external_ids", &mentions.external_ids)])
}

/// Holds the items and their listings, so that no edit or purchase comes between reading and writing them.
pub fn lock(db: &mut Db, guild: GuildId, ids: &[ItemId]) -> Result<()> {
    crate::store::economy::shop::lock_all(db, guild)?;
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

pub fn with_listings(db: &mut Db, guild: GuildId, items: Vec<Item>) -> Result<Vec<ItemWithListings>> {
    let theirs = shop_items::guild_id.eq(guild.0).and(shop_items::item_id.eq_any(each(&items, |item| item.id.0)));
    let found = shop_items::table.filter(theirs).order(shop_items::id).select(StoredListing::as_select()).load(db)?;
    let mut listings = HashMap::<_, Vec<_>>::new();
    let mut asked = Vec::new();
    for row in found {
        let (id, listing) = row.parse()?;
        asked.extend(listing.price_items.iter().map(|stack| stack.item));
        if let Ware::Item { id: item, .. } = listing.ware {
            listings.entry(item).or_default().push((id, listing));
        }
    }
    let names = item::names(db, guild, &asked)?;
    let with_listings = |item: Item| {
        let listings = listings.remove(&item.id).unwrap_or_default();
        let price_items = listings.first().map(|(_, first)| names.lots(&first.price_items)).unwrap_or_default();
        ItemWithListings { item, listings, price_items }
    };
    Ok(items.into_iter().map(with_listings).collect())
}

/// Sets temporary keys, so that items may swap names and external ids. No real key starts with a space.
const RELEASE_KEYS: &str = "
    UPDATE items SET name_key = ' ' || id, external_id = NULL WHERE guild_id = :guild AND id = ANY (:items)";

const RELEASE_LISTING_KEYS: &str = "
    UPDATE shop_items SET external_id = NULL WHERE guild_id = :guild AND id = ANY (:listings) AND external_id IS NOT NULL";

/// The known items must have been locked since before they were read.
pub fn save(db: &mut Db, guild: GuildId, lines: &[ItemLine], now: DateTime<Utc>) -> Result<()> {
    let edits = Vec::from_iter(lines.iter().filter_map(|line| Some((&line.before?.item, Some(&line.info)))));
    former_keys::remember_items(db, guild, &edits)?;
    let known = each(&edits, |(item, _)| item.id);
    execute(db, RELEASE_KEYS, &[("guild", &guild), ("items", &known)])?;
    let replaced = Vec::from_iter(lines.iter().flat_map(ItemLine::replaced_listings));
    execute(db, RELEASE_LISTING_KEYS, &[("guild", &guild), ("listings", &replaced)])?;
    let mut ids = HashMap::new();
    for lines in lines.chunks(BATCH) {
        ids.extend(lines.iter().map(|line| line.id).zip(save_items(db, guild, lines)?));
    }
    lines.chunks(BATCH).try_for_each(|lines| save_sales(db, guild, lines, &ids, now))?;
    super::analyze(db, &["items", "shop_items"], lines.len())
}

/// Returns each line's item.
fn save_items(db: &mut Db, guild: GuildId, lines: &[ItemLine]) -> Result<Vec<ItemId>> {
    use crate::store::schema::items::dsl::*;
    let known_id = |line: &ItemLine| line.before.map(|known| id.eq(known.item.id.0));
    Ok(diesel::insert_into(items)
        .values(each(lines, |line| (guild_id.eq(guild.0), known_id(line), ItemInfoRow::from(&line.info))))
        .on_conflict((guild_id, id))
        .do_update()
        .set((
            name.eq(excluded(name)),
            name_key.eq(excluded(name_key)),
            search_key.eq(excluded(search_key)),
            description.eq(excluded(description)),
            tradable.eq(excluded(tradable)),
            currency.eq(excluded(currency)),
            external_id.eq(excluded(external_id)),
            metadata.eq(excluded(metadata)),
        ))
        .returning(id)
        .get_results(db)?)
}

/// `ids` has the id of the item for each placeholder.
fn save_sales(
    db: &mut Db,
    guild: GuildId,
    lines: &[ItemLine],
    ids: &HashMap<ItemId, ItemId>,
    now: DateTime<Utc>,
) -> Result<()> {
    use crate::store::schema::shop_items::dsl::*;
    let stored_id = |planned: ItemId| ids.get(&planned).copied().unwrap_or(planned);
    let mut on_sale = Vec::new();
    let mut withdrawn = Vec::new();
    for line in lines {
        let replaced = each(&line.replaced_listings(), |listing| listing.0);
        let Some(mut sale) = line.sale.clone() else {
            withdrawn.extend(replaced);
            continue;
        };
        sale.ware = Ware::Item { id: stored_id(line.id), name: None };
        sale.price_items.iter_mut().for_each(|stack| stack.item = stored_id(stack.item));
        on_sale.push((replaced.first().copied(), sale));
    }
    diesel::delete(shop_items.filter(guild_id.eq(guild.0).and(id.eq_any(withdrawn)))).execute(db)?;
    if on_sale.is_empty() {
        return Ok(());
    }
    let values = on_sale
        .iter()
        .map(|(known, sale)| (guild_id.eq(guild.0), known.map(|known| id.eq(known)), ListingRow::new(sale, now)));
    diesel::insert_into(shop_items)
        .values(Vec::from_iter(values))
        .on_conflict((guild_id, id))
        .do_update()
        .set((
            price.eq(excluded(price)),
            stock.eq(excluded(stock)),
            price_items.eq(excluded(price_items)),
            item_ids.eq(excluded(item_ids)),
            limit_count.eq(excluded(limit_count)),
            limit_per.eq(excluded(limit_per)),
            external_id.eq(excluded(external_id)),
            opens_at.eq(excluded(opens_at)),
            closes_at.eq(excluded(closes_at)),
            // An announcement that is due stays so.
            announce_at.eq(case_when(announce_at.le(now), announce_at).otherwise(excluded(announce_at))),
        ))
        .execute(db)?;
    Ok(())
}
