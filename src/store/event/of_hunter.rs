//! The events about one hunter.

use super::EventRow;
use crate::{
    domain::{
        event::{EventTypes, FeedEntry, View},
        types::ids::{GuildId, UserId},
    },
    store::{
        Db, Result,
        db::{
            column::{SqlOf, Typed},
            page::{Key, Order, Page, Window},
            statement::{columns, rows},
        },
    },
};

impl Typed for EventRow {
    type Sql = SqlOf<Self>;
}

/// `:direction` is of the negated position, by which the indexes of `events` are sorted, and `:order` of the plain one.
const OF_HUNTER: &str = "
    WITH shown AS NOT MATERIALIZED (
        SELECT * FROM events
        WHERE (:types IS NULL OR name = ANY (:types))
            AND (:sees_all OR ARRAY[audience, second_audience] || readers && ARRAY[0, :reader])
    )
    SELECT :event_columns FROM (
        (SELECT * FROM shown WHERE guild_id = :guild AND audience = :hunter
            AND -position > -:before AND -position < -:after ORDER BY -position :direction LIMIT :rows)
        UNION ALL
        (SELECT * FROM shown WHERE guild_id = :guild AND second_audience = :hunter
            AND -position > -:before AND -position < -:after ORDER BY -position :direction LIMIT :rows)
        UNION ALL
        (SELECT event.* FROM event_readers reader,
            LATERAL (SELECT * FROM shown WHERE position = reader.position AND guild_id + 0 = reader.guild_id) event
        WHERE reader.guild_id = :guild AND reader.hunter_id = :hunter
            AND reader.position < :before AND reader.position > :after ORDER BY reader.position :order LIMIT :rows)
    ) events
    ORDER BY -events.position :direction";

/// Those of them that are in the view.
pub fn list(
    db: &mut Db,
    guild: GuildId,
    (hunter, view): (UserId, View),
    types: &EventTypes,
    order: Order,
    window: Window,
) -> Result<Page<FeedEntry>> {
    let (after, before) = window.between(order);
    let (sees_all, reader) = match view {
        View::All => (true, None),
        View::Public(own) => (false, own),
    };
    let (direction, order) = if order == Order::Desc { ("ASC", "DESC") } else { ("DESC", "ASC") };
    let sql = OF_HUNTER.replace(":direction", direction).replace(":order", order);
    let found: Vec<EventRow> = rows(
        db,
        &sql,
        &[
            ("event_columns", &columns::<EventRow>()),
            ("guild", &guild),
            ("hunter", &hunter),
            ("types", &types.names()),
            ("sees_all", &sees_all),
            ("reader", &reader),
            ("after", &after),
            ("before", &before),
            ("rows", &window.rows()),
        ],
    )?;
    Ok(window.page(found.into_iter().map(FeedEntry::from).collect(), |entry| Key::id(entry.position)))
}
