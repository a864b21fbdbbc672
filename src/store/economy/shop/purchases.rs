//! What each hunter has bought, which limits count.

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        economy::shop::{ShopItem, limit::CountedPeriod, purchase::Receipt},
        quest::history::PastTimeZones,
        types::ids::{GuildId, ListingId, UserId},
    },
    store::{
        Db, Result,
        db::statement::{execute, one, rows},
    },
};

/// The database's time, and the time zones that the guild has left.
pub fn clock(db: &mut Db, guild: GuildId) -> Result<(DateTime<Utc>, PastTimeZones)> {
    let sql = "SELECT statement_timestamp(), coalesce(past_time_zones, '{}')::text FROM guilds WHERE id = :guild";
    let (now, past): (DateTime<Utc>, String) = one(db, sql, &[("guild", &guild)])?;
    Ok((now, serde_json::from_str(&past)?))
}

const BOUGHT: &str = "
    SELECT (
        SELECT CASE WHEN min(created_at) > left_at THEN 0 ELSE coalesce(sum(quantity), 0)::bigint END FROM purchases
        WHERE hunter_id = :hunter AND guild_id = :guild AND listing_id = wanted.listing AND created_at >= wanted.start
    )
    FROM unnest(:listings::bigint[], :starts::timestamptz[], :left_at::timestamptz[])
        WITH ORDINALITY AS wanted (listing, start, left_at, place)
    ORDER BY place";

/// How many the hunter has bought of each listing in each period, in order.
pub fn bought_since(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    wanted: impl Iterator<Item = (ListingId, CountedPeriod)>,
) -> Result<Vec<i64>> {
    let (listings, (starts, left_at)): (Vec<_>, (Vec<_>, Vec<_>)) =
        wanted.map(|(listing, period)| (listing, (period.start, period.left_at))).unzip();
    if listings.is_empty() {
        return Ok(Vec::new());
    }
    rows(
        db,
        BOUGHT,
        &[("guild", &guild), ("hunter", &hunter), ("listings", &listings), ("starts", &starts), ("left_at", &left_at)],
    )
}

const INSERT: &str = "
    INSERT INTO purchases (guild_id, created_at, hunter_id, listing_id, quantity, received, limit_count, counted_from)
    VALUES (:guild, :now, :hunter, :listing, :quantity, :received, :limit_count, :counted_from)";

/// The listing must have been locked since before the hunter's allowance was read.
pub fn insert(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    item: &ShopItem,
    receipt: &Receipt,
    now: DateTime<Utc>,
) -> Result<()> {
    execute(
        db,
        INSERT,
        &[
            ("guild", &guild),
            ("now", &now),
            ("hunter", &hunter),
            ("listing", &item.id),
            ("quantity", &receipt.quantity),
            ("received", &receipt.received.amount_coppers),
            ("limit_count", &item.listing.limit.map(|limit| limit.count.get())),
            ("counted_from", &item.allowance.map(|allowance| allowance.counted_from)),
        ],
    )
}
