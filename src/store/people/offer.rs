//! Open offers. An offer is deleted when it is accepted or closed.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use diesel::prelude::*;
use serde_json::{Value, json};

use super::{hunter, party};
use crate::{
    domain::{
        economy::{bundle::Bundle, money::Coppers},
        guild::rulebook::Rules,
        people::offer::{LIFETIME_SECONDS, Offer, OfferContent, Trade},
        types::{
            ids::{GearId, GuildId, ItemId, OfferId, UserId},
            normalize::identity,
            text::{LongText, Name},
            value::Word,
        },
    },
    store::{
        Db, Result,
        db::{
            expression::{clock, from_now, plus_zero},
            page::{Key, Page, Window},
            statement::rows,
        },
        economy::item,
        schema::offers,
    },
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = offers)]
struct OfferRow {
    id: OfferId,
    from_id: UserId,
    to_id: UserId,
    terms: Option<String>,
    party_name: Option<Name>,
    memo: Option<LongText>,
    created_at: DateTime<Utc>,
    expires_at: DateTime<Utc>,
}

/// Drops an offer whose hunter was deleted after its row was read.
fn with_hunters(db: &mut Db, guild: GuildId, rules: &Rules, rows: Vec<OfferRow>) -> Result<Vec<Offer>> {
    let hunters =
        hunter::find_all(db, guild, rules, &Vec::from_iter(rows.iter().flat_map(|row| [row.from_id, row.to_id])))?;
    let hunter = |id| hunters.iter().find(|hunter| hunter.id == id).cloned();
    let trades = trades(db, guild, rules, &rows)?;
    let offer = |(OfferRow { id, from_id, to_id, party_name, memo, created_at, expires_at, .. }, trade)| {
        let content = OfferContent { trade, party_name, memo };
        Some(Offer { id, from: hunter(from_id)?, to: hunter(to_id)?, content, created_at, expires_at })
    };
    Ok(rows.into_iter().zip(trades).filter_map(offer).collect())
}

/// Parses the stored trades, with the current names of items and coins.
fn trades(db: &mut Db, guild: GuildId, rules: &Rules, rows: &[OfferRow]) -> Result<Vec<Option<Trade>>> {
    let read = |row: &OfferRow| row.terms.as_deref().map(serde_json::from_str::<Trade>).transpose();
    let mut trades = rows.iter().map(read).collect::<serde_json::Result<Vec<_>>>()?;
    let sides = Vec::from_iter(trades.iter_mut().flatten().flat_map(|trade| [&mut trade.give, &mut trade.want]));
    let named = Vec::from_iter(sides.iter().flat_map(|side| &side.loot).map(|lot| lot.item_id));
    let catalog = item::catalog(db, guild, &named)?;
    for side in sides {
        side.amount_text = rules.money(Coppers(side.amount_coppers));
        side.loot = Bundle::from(&*side).loot.into_iter().map(|stack| catalog.lot(stack)).collect();
    }
    Ok(trades)
}

pub fn insert(db: &mut Db, guild: GuildId, from: UserId, to: UserId, content: &OfferContent) -> Result<OfferId> {
    let terms = content.trade.as_ref().map(serde_json::to_string).transpose()?;
    let row = (
        offers::guild_id.eq(guild.0),
        offers::terms.eq(terms),
        offers::from_id.eq(from.0),
        offers::to_id.eq(to.0),
        offers::kind.eq(content.kind().as_str()),
        offers::party_name.eq(content.party_name.as_ref().map(Name::as_str)),
        offers::memo.eq(content.memo.as_ref().map(LongText::as_str)),
        offers::expires_at.eq(from_now(LIFETIME_SECONDS)),
    );
    Ok(diesel::insert_into(offers::table).values(row).returning(offers::id).get_result(db)?)
}

pub fn count_sent(db: &mut Db, guild: GuildId, from: UserId) -> Result<i64> {
    let sent = offers::table.filter(offers::guild_id.eq(guild.0).and(offers::from_id.eq(from.0)));
    Ok(sent.filter(offers::expires_at.gt(clock())).count().get_result(db)?)
}

pub fn find(db: &mut Db, guild: GuildId, rules: &Rules, id: OfferId) -> Result<Option<Offer>> {
    let open = offers::table.find((id.0, guild.0)).filter(offers::expires_at.gt(clock()));
    let rows = open.select(OfferRow::as_select()).load(db)?;
    Ok(with_hunters(db, guild, rules, rows)?.pop())
}

/// The offers that a hunter has sent or received.
pub fn list(db: &mut Db, guild: GuildId, rules: &Rules, hunter: UserId, window: Window) -> Result<Page<Offer>> {
    let page = || {
        let open = offers::table.filter(offers::guild_id.eq(guild.0).and(offers::expires_at.gt(clock())));
        let later = open.filter(plus_zero(offers::id).gt(window.after_id())).order(plus_zero(offers::id));
        later.limit(window.rows()).select(OfferRow::as_select())
    };
    let sent = page().filter(offers::from_id.eq(hunter.0));
    let received = page().filter(offers::to_id.eq(hunter.0));
    let mut rows: Vec<OfferRow> = sent.union_all(received).load(db)?;
    rows.sort_by_key(|row| row.id);
    let Page { items, next } = window.page(rows, |row| Key::id(row.id.0));
    Ok(Page { items: with_hunters(db, guild, rules, items)?, next })
}

/// Selects party offers whose hunters already share a party (with a null name), and those that would form a party (with
/// its name).
const PARTY_OFFERS: &str = "
    SELECT offers.id, CASE WHEN sender.party_id IS NULL THEN offers.party_name END
    FROM offers,
    LATERAL (SELECT party_id FROM users WHERE guild_id = :guild AND id = offers.from_id OFFSET 0) sender,
    LATERAL (SELECT party_id FROM users WHERE guild_id = :guild AND id = offers.to_id OFFSET 0) receiver
    WHERE offers.guild_id + 0 = :guild AND offers.kind = 'party' AND (sender.party_id IS NULL OR sender.party_id =
        receiver.party_id)";

/// The party offers whose receiver is already in the party, or whose new party's name is taken.
pub fn void_party_offers(db: &mut Db, guild: GuildId) -> Result<Vec<OfferId>> {
    let found: Vec<(OfferId, Option<Name>)> = rows(db, PARTY_OFFERS, &[("guild", &guild)])?;
    let found = Vec::from_iter(found.into_iter().map(|(id, name)| (id, name.map(|name| identity(name.as_str())))));
    let keys = found.iter().filter_map(|(_, key)| key.clone()).collect();
    let taken: HashSet<_> = party::taken_name_keys(db, guild, keys)?.into_iter().collect();
    let void = found.into_iter().filter(|(_, key)| key.as_ref().is_none_or(|key| taken.contains(key)));
    Ok(void.map(|(id, _)| id).collect())
}

const NOT_IN_RULEBOOK: &str = "
    SELECT id FROM offers
    WHERE guild_id + 0 = :guild AND CASE WHEN kind = 'party' THEN NOT :parties
        ELSE NOT :gifts OR (NOT :gear AND jsonb_path_exists(terms::jsonb, '$.*.gear_ids[0]')) END";

/// The offers that need a feature which these rules turn off: players' parties, gifts or gear.
pub fn not_in_rulebook(db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Vec<OfferId>> {
    let parties = rules.party.formed_by_players;
    rows(
        db,
        NOT_IN_RULEBOOK,
        &[("guild", &guild), ("parties", &parties), ("gifts", &rules.gifts), ("gear", &rules.gear)],
    )
}

/// The trades that have this item on either side.
pub fn trading_item(db: &mut Db, guild: GuildId, item: ItemId) -> Result<Vec<OfferId>> {
    trades_like(db, guild, &["give", "want"].map(|side| json!({side: {"loot": [{"item_id": item.0}]}})))
}

/// The trades whose sender offers this piece. Trades that only want it stay open, or their sender would learn what
/// happened to it.
pub fn giving_gear(db: &mut Db, guild: GuildId, piece: GearId) -> Result<Vec<OfferId>> {
    trades_like(db, guild, &[json!({"give": {"gear_ids": [piece.0]}})])
}

fn trades_like(db: &mut Db, guild: GuildId, patterns: &[Value]) -> Result<Vec<OfferId>> {
    let sql = "SELECT id FROM offers WHERE guild_id + 0 = :guild AND kind = 'trade' AND terms::jsonb @> ANY (:patterns::jsonb[])";
    rows(db, sql, &[("guild", &guild), ("patterns", &Vec::from_iter(patterns.iter().map(Value::to_string)))])
}

/// Returns false if it was already closed.
pub fn close(db: &mut Db, guild: GuildId, id: OfferId) -> Result<bool> {
    Ok(diesel::delete(offers::table.find((id.0, guild.0))).execute(db)? == 1)
}
