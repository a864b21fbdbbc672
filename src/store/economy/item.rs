//! Items, and reading who holds them. `apply` writes what is held.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use crate::{
    domain::{
        economy::{
            item::{Catalog, Item, ItemEntry, ItemInfo, ItemNames, NamedItemQuantity},
            ledger::TransferKind,
        },
        types::{
            ids::{GuildId, ItemId, QuestId, UserId},
            normalize::{identity, searchable},
            text::{ExternalId, LongText, Metadata, Name},
        },
    },
    store::{
        Db, Result,
        db::{
            expression::strpos,
            page::{Key, Page, Window},
            statement::rows,
        },
        schema::{item_history, items, memos, users},
    },
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = items)]
pub(in crate::store) struct ItemRow {
    id: ItemId,
    name: Name,
    description: Option<LongText>,
    tradable: bool,
    currency: bool,
    external_id: Option<ExternalId>,
    metadata: Option<String>,
}

impl From<ItemRow> for Item {
    fn from(ItemRow { id, name, description, tradable, currency, external_id, metadata }: ItemRow) -> Self {
        Self {
            id,
            info: ItemInfo { name, description, tradable, currency, external_id, metadata: Metadata::stored(metadata) },
        }
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = items, treat_none_as_null = true)]
pub(in crate::store) struct ItemInfoRow<'a> {
    name: &'a str,
    name_key: String,
    search_key: String,
    description: Option<&'a str>,
    tradable: bool,
    currency: bool,
    external_id: Option<&'a str>,
    metadata: Option<&'a str>,
}

impl<'a> From<&'a ItemInfo> for ItemInfoRow<'a> {
    fn from(info: &'a ItemInfo) -> Self {
        let name = info.name.as_str();
        Self {
            name,
            name_key: identity(name),
            search_key: searchable(name),
            description: info.description.as_ref().map(LongText::as_str),
            tradable: info.tradable,
            currency: info.currency,
            external_id: info.external_id.as_ref().map(ExternalId::as_str),
            metadata: info.metadata.as_json(),
        }
    }
}

pub fn insert(db: &mut Db, guild: GuildId, info: &ItemInfo) -> Result<ItemId> {
    let row = (items::guild_id.eq(guild.0), ItemInfoRow::from(info));
    Ok(diesel::insert_into(items::table).values(row).returning(items::id).get_result(db)?)
}

pub fn update(db: &mut Db, guild: GuildId, item: &Item) -> Result<()> {
    diesel::update(items::table.find((guild.0, item.id.0))).set(ItemInfoRow::from(&item.info)).execute(db)?;
    Ok(())
}

/// Fails if a hunter owns the item or the shop sells it.
pub fn delete(db: &mut Db, guild: GuildId, id: ItemId) -> Result<()> {
    diesel::delete(items::table.find((guild.0, id.0))).execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, id: ItemId) -> Result<Option<Item>> {
    Ok(items::table.find((guild.0, id.0)).select(ItemRow::as_select()).get_result(db).optional()?.map(Item::from))
}

pub fn lock(db: &mut Db, guild: GuildId, id: ItemId) -> Result<Option<Item>> {
    let item = items::table.find((guild.0, id.0)).select(ItemRow::as_select()).for_no_key_update();
    Ok(item.get_result(db).optional()?.map(Item::from))
}

pub fn list(
    db: &mut Db,
    guild: GuildId,
    part_of_name: &str,
    external_id: Option<&ExternalId>,
    window: Window,
) -> Result<Page<Item>> {
    let named = items::guild_id.eq(guild.0).and(strpos(items::search_key, searchable(part_of_name)).gt(0));
    let mut page = items::table.filter(named).filter(items::id.gt(window.after_id())).into_boxed();
    page = match external_id {
        Some(external_id) => page.filter(items::external_id.eq(external_id.as_str())),
        None => page.order(items::id).limit(window.rows()),
    };
    Ok(window.page(page.select(ItemRow::as_select()).load(db)?, |row| Key::id(row.id.0)).map(Item::from))
}

pub(in crate::store) fn catalog(db: &mut Db, guild: GuildId, ids: &[ItemId]) -> Result<Catalog> {
    Ok(names(db, guild, ids)?.catalog)
}

pub fn names(db: &mut Db, guild: GuildId, ids: &[ItemId]) -> Result<ItemNames> {
    let mut names = ItemNames::default();
    if ids.is_empty() {
        return Ok(names);
    }
    let wanted = items::guild_id.eq(guild.0).and(items::id.eq_any(Vec::from_iter(ids.iter().map(|id| id.0))));
    let columns = (items::id, (items::name, items::tradable), items::currency);
    let found: Vec<(ItemId, (Name, bool), bool)> = items::table.filter(wanted).select(columns).load(db)?;
    for (id, entry, is_currency) in found {
        names.catalog.0.insert(id, entry);
        names.currencies.extend(is_currency.then_some(id));
    }
    Ok(names)
}

/// Locks these items against deletion, and returns those that exist.
pub fn hold(db: &mut Db, guild: GuildId, ids: &[ItemId]) -> Result<Catalog> {
    let wanted = items::guild_id.eq(guild.0).and(items::id.eq_any(Vec::from_iter(ids.iter().map(|id| id.0))));
    let found =
        items::table.filter(wanted).select((items::id, (items::name, items::tradable))).for_key_share().load(db)?;
    Ok(Catalog(found.into_iter().collect()))
}

const BAG: &str = "
    SELECT item_id, (SELECT name FROM items WHERE guild_id = :guild AND id = item_id), quantity
    FROM holdings WHERE guild_id = :guild AND hunter_id = :hunter AND item_id + 0 > :after
    ORDER BY item_id + 0 LIMIT :rows";

/// Ordered by item id. Returns at most `most` rows, or all for `None`.
pub fn bag(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    after: i64,
    most: Option<i64>,
) -> Result<Vec<NamedItemQuantity>> {
    let found: Vec<(ItemId, String, i64)> =
        rows(db, BAG, &[("guild", &guild), ("hunter", &hunter), ("after", &after), ("rows", &most)])?;
    Ok(found.into_iter().map(|(item_id, name, quantity)| NamedItemQuantity { item_id, name, quantity }).collect())
}

const CURRENCIES: &str = "
    SELECT id, name,
        coalesce((SELECT quantity FROM holdings WHERE hunter_id = :hunter AND guild_id = :guild AND item_id = items.id), 0)
    FROM items WHERE guild_id = :guild AND currency AND id > :after ORDER BY id LIMIT :rows";

/// The guild's currency items, each with how many the hunter has.
pub fn currencies(db: &mut Db, guild: GuildId, hunter: UserId, window: Window) -> Result<Vec<NamedItemQuantity>> {
    let (after, most) = (window.after_id(), window.rows());
    let found: Vec<(ItemId, String, i64)> =
        rows(db, CURRENCIES, &[("guild", &guild), ("hunter", &hunter), ("after", &after), ("rows", &most)])?;
    Ok(found.into_iter().map(|(item_id, name, quantity)| NamedItemQuantity { item_id, name, quantity }).collect())
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = item_history)]
struct EntryRow {
    id: i64,
    kind: TransferKind,
    item_id: ItemId,
    item_name: String,
    quantity: i64,
    quantity_after: i64,
    /// Set only in rows written by release 0.2.0. Later ones refer to `memos`.
    memo: Option<String>,
    #[diesel(select_expression = memos::table
        .filter(memos::guild_id.eq(item_history::guild_id).and(memos::id.nullable().eq(item_history::memo_id)))
        .select(memos::memo)
        .single_value())]
    shared_memo: Option<String>,
    other_id: Option<UserId>,
    #[diesel(select_expression = users::table
        .filter(users::guild_id.eq(item_history::guild_id).and(users::id.nullable().eq(item_history::other_id)))
        .select(users::name)
        .single_value())]
    other_name: Option<Name>,
    quest_id: Option<QuestId>,
    created_at: DateTime<Utc>,
}

/// Newest first.
pub fn history(db: &mut Db, guild: GuildId, hunter: UserId, window: Window) -> Result<Page<ItemEntry>> {
    let theirs = item_history::guild_id.eq(guild.0).and(item_history::hunter_id.eq(hunter.0));
    let earlier = item_history::table.filter(theirs).filter(item_history::id.lt(window.before_id()));
    let found = earlier.order(item_history::id.desc()).limit(window.rows()).select(EntryRow::as_select()).load(db)?;
    Ok(window.page(found, |row| Key::id(row.id)).map(|row| {
        let EntryRow {
            id,
            kind,
            item_id,
            item_name,
            quantity,
            quantity_after,
            memo,
            shared_memo,
            other_id,
            other_name,
            quest_id,
            created_at,
        } = row;
        let lot = NamedItemQuantity { item_id, name: item_name, quantity };
        let other = other_id.map(|id| (id, other_name));
        ItemEntry { id, kind, lot, quantity_after, other, memo: shared_memo.or(memo), quest: quest_id, created_at }
    }))
}
