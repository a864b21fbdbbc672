//! The shop's items.

use diesel::prelude::*;

use crate::{
    domain::{
        economy::{
            money::Amount,
            shop::{Listing, ShopItem, Ware},
        },
        hero::{
            Count, PotionSize,
            gear::{Defense, Pattern, Slot},
        },
        types::{
            ids::{GuildId, ItemId, ListingId},
            text::Name,
            value::Word,
        },
    },
    store::{
        Db, Error, Result,
        db::page::{Key, Page, Window},
        schema::{items, shop_items},
    },
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = shop_items)]
struct ItemRow {
    id: ListingId,
    price: Amount,
    stock: Option<Count>,
    potion_size: Option<PotionSize>,
    slot: Option<Slot>,
    name: Option<Name>,
    defense: Option<Defense>,
    item_id: Option<ItemId>,
    #[diesel(select_expression = items::table
        .filter(items::guild_id.eq(shop_items::guild_id).and(items::id.nullable().eq(shop_items::item_id)))
        .select(items::name)
        .single_value())]
    item_name: Option<Name>,
}

impl TryFrom<ItemRow> for ShopItem {
    type Error = Error;

    fn try_from(row: ItemRow) -> Result<Self> {
        let ware = match (row.potion_size, row.item_id, row.slot, row.name, row.defense) {
            (Some(size), ..) => Ware::Potion(size),
            (_, Some(id), ..) => Ware::Item { id, name: row.item_name },
            (.., Some(slot), Some(name), Some(defense)) => Ware::Gear(Pattern { slot, name, defense }),
            _ => return Err(diesel::result::Error::DeserializationError("a shop item has no ware".into()).into()),
        };
        Ok(Self { id: row.id, listing: Listing { ware, price_coppers: row.price, stock: row.stock } })
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = shop_items, treat_none_as_null = true)]
struct ListingRow<'a> {
    price: i64,
    stock: Option<i64>,
    potion_size: Option<&'a str>,
    slot: Option<&'a str>,
    name: Option<&'a str>,
    defense: Option<i64>,
    item_id: Option<i64>,
}

impl<'a> From<&'a Listing> for ListingRow<'a> {
    fn from(listing: &'a Listing) -> Self {
        let (potion_size, pattern, item_id) = match &listing.ware {
            Ware::Potion(size) => (Some(size.as_str()), None, None),
            Ware::Gear(pattern) => (None, Some(pattern), None),
            Ware::Item { id, .. } => (None, None, Some(id.0)),
        };
        Self {
            price: listing.price_coppers.get(),
            stock: listing.stock.map(Count::get),
            potion_size,
            item_id,
            slot: pattern.map(|pattern| pattern.slot.as_str()),
            name: pattern.map(|pattern| pattern.name.as_str()),
            defense: pattern.map(|pattern| pattern.defense.get()),
        }
    }
}

pub fn insert(db: &mut Db, guild: GuildId, listing: &Listing) -> Result<ListingId> {
    let row = (shop_items::guild_id.eq(guild.0), ListingRow::from(listing));
    Ok(diesel::insert_into(shop_items::table).values(row).returning(shop_items::id).get_result(db)?)
}

pub fn update(db: &mut Db, guild: GuildId, item: &ShopItem) -> Result<()> {
    diesel::update(shop_items::table.find((guild.0, item.id.0))).set(ListingRow::from(&item.listing)).execute(db)?;
    Ok(())
}

pub fn delete(db: &mut Db, guild: GuildId, id: ListingId) -> Result<()> {
    diesel::delete(shop_items::table.find((guild.0, id.0))).execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, id: ListingId) -> Result<Option<ShopItem>> {
    let item = shop_items::table.find((guild.0, id.0)).select(ItemRow::as_select());
    item.get_result(db).optional()?.map(ShopItem::try_from).transpose()
}

pub fn lock(db: &mut Db, guild: GuildId, id: ListingId) -> Result<Option<ShopItem>> {
    let item = shop_items::table.find((guild.0, id.0)).select(ItemRow::as_select());
    item.for_update().get_result(db).optional()?.map(ShopItem::try_from).transpose()
}

pub fn list(db: &mut Db, guild: GuildId, window: Window) -> Result<Page<ShopItem>> {
    let wanted = shop_items::guild_id.eq(guild.0).and(shop_items::id.gt(window.after_id()));
    let page = shop_items::table.filter(wanted).order(shop_items::id).limit(window.rows());
    let items = page.select(ItemRow::as_select()).load(db)?.into_iter().map(ShopItem::try_from);
    Ok(window.page(items.collect::<Result<_>>()?, |item| Key::id(item.id.0)))
}
