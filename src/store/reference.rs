//! Finding a thing's id by its external id.

use crate::{
    domain::types::{ids::GuildId, reference::Kind, text::ExternalId},
    store::{Db, Result, db::statement::rows},
};

/// One entry for each external id, in order.
pub fn find_many(db: &mut Db, guild: GuildId, kind: Kind, wanted: &[&ExternalId]) -> Result<Vec<Option<i64>>> {
    let (table, id) = match kind {
        Kind::Hunter => ("hunter_external_ids", "hunter_id"),
        Kind::Party => ("parties", "id"),
        Kind::Quest => ("quests", "id"),
        Kind::Item => ("items", "id"),
        Kind::Listing => ("shop_items", "id"),
    };
    let sql = format!(
        "SELECT (SELECT {id} FROM {table} WHERE guild_id = :guild AND external_id = wanted)
        FROM unnest(:wanted) WITH ORDINALITY AS keys (wanted, place) ORDER BY place"
    );
    rows(db, &sql, &[("guild", &guild), ("wanted", &wanted.to_vec())])
}
