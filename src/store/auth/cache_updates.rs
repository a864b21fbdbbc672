//! The changes that every server's cache polls for: revoked credentials and new rulebook editions.

use crate::{
    domain::types::ids::{CredentialId, GuildId},
    store::{Db, Result, db::statement::one},
};

pub struct CacheUpdates {
    pub revoked: Vec<CredentialId>,
    /// Guilds, each with the number of its edition.
    pub editions: Vec<(GuildId, i64)>,
    /// The value to pass to the next call of `since`.
    pub watermark: i64,
}

/// The next watermark is the oldest running transaction, so one that commits late is not skipped.
const SINCE: &str = "
    SELECT ARRAY(SELECT credential_id FROM revocations WHERE transaction_id >= :mark),
        coalesce(array_agg(id), '{}'), coalesce(array_agg(edition), '{}'),
        pg_snapshot_xmin(pg_current_snapshot())::text::bigint
    FROM guilds WHERE edition_transaction >= :mark";

/// Every change since `watermark`. It may repeat some that the last call returned.
pub fn since(db: &mut Db, watermark: i64) -> Result<CacheUpdates> {
    let (revoked, guilds, editions, watermark): (_, Vec<GuildId>, Vec<i64>, _) =
        one(db, SINCE, &[("mark", &watermark)])?;
    Ok(CacheUpdates { revoked, editions: guilds.into_iter().zip(editions).collect(), watermark })
}
